package report_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/browser"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// A visit is a report that is open in a browser.
type visit struct {
	*browser.Tab
	t *testing.T
}

// visitPage opens a page, which must then ask for nothing and raise no error.
func visitPage(t *testing.T, path string) visit {
	v := visit{browser.Start(t), t}
	v.Screen(1280, 800, "light")
	address := v.Open(path)
	t.Cleanup(func() {
		if requests, problems := v.Activity(); len(problems) > 0 || !slices.Equal(requests, []string{address}) {
			t.Errorf("requests: %q\nproblems: %s", requests, problems)
		}
	})
	return v
}

const (
	shown   = `[...document.querySelectorAll("#graph a")].filter((a) => a.offsetParent).map((a) => a.children[1].textContent).sort().join(" ")`
	opened  = `document.querySelector("#panel h2")?.textContent`
	focused = `document.activeElement.children[1]?.textContent`
	// overflows is whether the page or the panel scrolls sideways.
	overflows = `[...document.querySelectorAll("html, main, #panel")].some((e) => e.scrollWidth > e.clientWidth)`
)

func query(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

// inView is whether a tap on the middle of an element would reach it.
func inView(element string) string {
	return `((e, r = e.getBoundingClientRect()) => e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)))(` + element + `)`
}

// link is the link to a definition, in #graph or in #panel.
func link(within, name string) string {
	return `[...` + query(within) + `.querySelectorAll("a")].find((a) => a.children[1]?.textContent === ` + strconv.Quote(name) + `)`
}

// search presses / and types. chromedp enters the / itself too, where a browser would not.
func (v visit) search(keys string) { v.Type("/" + kb.Backspace + keys) }

func (v visit) expect(expression, want string) {
	v.t.Helper()
	if got := v.Eval(expression); got != want {
		v.t.Errorf("%s\ngot  %q\nwant %q", expression, got, want)
	}
}

func (v visit) expectInPanel(parts ...string) {
	v.t.Helper()
	text := v.Eval(query("#panel") + ".textContent")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			v.t.Errorf("%q is not in the panel:\n%s", part, text)
		}
	}
}

// photograph saves a screenshot, if OATH_SCREENSHOTS names a folder for them.
func (v visit) photograph(name string) {
	if dir := os.Getenv("OATH_SCREENSHOTS"); dir != "" {
		ok(v.t, os.WriteFile(filepath.Join(dir, name+".png"), v.Screenshot(), 0o644))
	}
}

func TestPage(t *testing.T) {
	k := open(t, kernel.Options{Solver: z3test.Pinned(t)})
	_, err := k.Init(t.Context(), kernel.Submitter{Author: "std"})
	ok(t, err)
	account := testenv.ReadFile(t, filepath.Join(testenv.Root(t), "docs", "demo", "account.oath"))
	put(t, k, kernel.Submitter{Key: journaltest.KeyOf("bank"), Author: "bank", License: "MIT"}, string(account))
	_, err = k.Prove(t.Context(), kernel.Named("settle", "set-add", "reverse"), kernel.ProveOptions{Effort: smt.Quick})
	ok(t, err)
	put(t, k, kernel.Submitter{}, `
		(defn fee [] [(rs (List Request))] Int (max 1 (length rs)))
		(defn close-out [] [(rs (List Request))] Int (- (settle 0 rs) (fee rs))
		  (prop costs [(rs (List Request))] (< (close-out rs) (settle 0 rs))))`)

	t.Run("use", func(t *testing.T) {
		v := visitPage(t, writePage(t, k, "close-out"))
		const all = "List Request apply close-out fee length max settle"
		v.expect(shown, all)
		v.expect(query("#graph em:not(.falsified)")+".previousSibling.textContent", "settle")
		v.expect(link("#graph", "close-out")+".offsetTop < "+link("#graph", "settle")+".offsetTop", "true")
		v.expect(query("#edges")+`.getAttribute("d").match(/M/g).length`, "5")

		v.Click(link("#graph", "close-out"))
		v.expectInPanel("(defn close-out", "open(prop costs [", "not attempted", "Weakest link✗settle", "none asserted")
		v.Click(link("#panel", "settle"))
		v.expectInPanel("any-order", "falsified", "Counterexample", "Certificate: induction", "Z3 4.16.0", "MIT", "bank · signed", "(this version)")
		v.Click(link("#panel", "apply"))
		v.expectInPanel("The properties kill", "survived", "\n+ ")
		v.Click(query("#related"))
		v.expect(shown, "Request apply close-out settle")
		v.Eval("history.back()")
		v.expect(opened, "settle")
		v.Type(kb.Escape)
		v.expect(opened, "undefined")
		v.expect(shown, all)

		v.Click(query(".filters .asserted"))
		v.expect(shown, "fee")
		v.Click(query(".filters .asserted"))
		v.search("Overdraws")
		v.expect(shown, "apply settle")
		v.Type(kb.ArrowDown)
		v.expect(focused, "settle")
		v.Type(kb.ArrowDown)
		v.Type(kb.Enter)
		v.expect(opened, "apply")
		v.search("no such thing")
		v.expect(query("#nothing")+".hidden", "false")
	})

	t.Run("finding the way", func(t *testing.T) {
		v := visitPage(t, writePage(t, k))
		hash := v.Eval(link("#graph", "fee") + ".hash")
		for address, name := range map[string]string{hash[:13]: "fee", "#close-out": "close-out"} {
			v.Eval("location.hash = " + strconv.Quote(address))
			v.expect(opened, name)
			v.expect("document.title.startsWith("+strconv.Quote(name+" · ")+")", "true")
		}
		v.Eval(`location.hash = "no-such-thing"`)
		v.expect(query("#unknown")+".innerText", "Nothing in this report has the name or hash no-such-thing.")

		v.search("map" + kb.ArrowDown + kb.Enter)
		v.expect(opened, "map")
		v.Type(kb.Escape)
		v.expect(focused, "map")
		v.search("fee" + kb.Enter)
		v.expect(opened, "fee")
		v.Type(kb.Escape)
		v.expect(focused, "fee")

		v.Eval(`location.hash = "settle"`)
		v.Click(query("#panel summary"))
		v.Click(link("#panel", "apply"))
		v.expect(query("#panel")+".scrollTop", "0")
		v.Eval("history.back()")
		v.expect(opened, "settle")
		v.expect(query("#panel details")+".open && "+query("#panel")+".scrollTop > 0 && "+inView(link("#panel", "apply")), "true")
	})

	t.Run("on a phone", func(t *testing.T) {
		v := visitPage(t, writePage(t, k))
		v.Screen(390, 800, "light", chromedp.EmulateMobile)
		v.Click(link("#graph", "List"))
		v.expect(opened, "List")
		v.expect(inView(link("#graph", "List")), "true")
		v.Eval(query("main") + ".scrollTo(0, 0)")
		v.expect(`[...document.querySelectorAll(".filters button")].every((b) => (b.scrollIntoView({block: "nearest"}), `+inView("b")+`))`, "true")
		v.expect(query(".filters")+".scrollLeft", "0")
	})

	t.Run("looks", func(t *testing.T) {
		v := visitPage(t, writePage(t, k, "close-out", "set-add", "reverse"))
		v.Click(link("#graph", "settle"))
		v.Click(query("#panel summary"))
		v.Eval(query("#panel") + ".scrollTo(0, 0)")
		v.photograph("report")
		background := v.Eval("getComputedStyle(document.body).backgroundColor")
		v.Screen(390, 800, "dark", chromedp.EmulateMobile)
		v.expect("getComputedStyle(document.body).backgroundColor === "+strconv.Quote(background), "false")
		v.expect(overflows, "false")
		v.photograph("phone-panel")
		v.Click(query("#panel button"))
		v.expect(opened, "undefined")
		v.photograph("phone")
	})
}

const quicksort = `
(defn below [] [(p Int) (xs (List Int))] (List Int)
  (match xs ((Nil) xs) ((Cons x rest) (if (< x p) (Cons x (below p rest)) (below p rest)))))
(defn above [] [(p Int) (xs (List Int))] (List Int)
  (match xs ((Nil) xs) ((Cons x rest) (if (< x p) (above p rest) (Cons x (above p rest)))))
  (prop splits [(p Int) (xs (List Int))] (== (+ (length (below p xs)) (length (above p xs))) (length xs))))
(defn qsort [] [(xs (List Int))] (List Int)
  (match xs ((Nil) xs) ((Cons p rest) (append (qsort (below p rest)) (Cons p (qsort (above p rest))))))
  (prop keeps-length [(xs (List Int))] (== (length (qsort xs)) (length xs))))`

func TestWhyThisIsTrustedAndThatIsNot(t *testing.T) {
	k := open(t, kernel.Options{Solver: z3test.Pinned(t)})
	_, err := k.Init(t.Context(), kernel.Submitter{})
	ok(t, err)
	put(t, k, kernel.Submitter{}, quicksort+`
		(defn net [] [(price Int) (discount Int) (fee Int)] Int (+ (- price discount) fee)
		  (prop covers [(price Int) (discount Int) (fee Int)] (<= price (net price discount fee)))
		  (prop rare [(price Int)] (not (== (net price 0 0) 123456789))))
		(defn list-price [] [(price Int)] Int (net price 0 0) (prop same [(price Int)] (== (list-price price) price)))
		(defn cubes [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons x rest) (+ (* x x x) (cubes rest))))
		  (prop never [(xs (List Int))] (implies (== (length xs) 3) (!= (cubes xs) 33))))`)
	_, err = k.Prove(t.Context(), kernel.Named("qsort"), kernel.ProveOptions{})
	ok(t, err)
	_, err = k.Prove(t.Context(), kernel.Named("net", "list-price", "cubes"), kernel.ProveOptions{Effort: smt.Quick})
	ok(t, err)
	explained, err := k.Explain(kernel.Named("list-price", "cubes"))
	ok(t, err)

	v := visitPage(t, writePage(t, k, "list-price", "qsort", "cubes"))
	v.expect(query(".lede a")+".textContent", explained[0].Cone.Weakest.Name)
	v.expect(link("#graph", "list-price")+".textContent", "✓list-price⚠ uses ✗")
	v.Click(link("#graph", "list-price"))
	v.expectInPanel("It depends on ✗net", "which is falsified")
	v.Click(link("#panel", "net"))
	v.expectInPanel("(prop covers [(price Int) (discount Int) (fee Int)]", "price = 0, discount = ", "price = 123456789")

	v.Click(link("#graph", "cubes"))
	stuck := explained[1].Props[0].Stuck
	if stuck == nil {
		t.Fatalf("explain has no stuck goal: %+v", explained[1].Props[0])
	}
	v.expectInPanel("open", "Stuck at "+stuck.Case, stuck.Goal)

	v.Click(link("#graph", "qsort"))
	v.Click(query("#panel summary"))
	v.expectInPanel("Terminationtotal (by an argument", "Lemma above.splits(prop splits [(p Int)")
	v.photograph("lemmas")
	v.Click(`[...document.querySelectorAll(".lemma a")].find((a) => a.textContent === "above.splits")`)
	v.expect(opened, "above")
}

func TestHostileTextStaysText(t *testing.T) {
	names := []string{
		"</script><img/src=x/onerror=window.owned=1>", "<!--<script>", "&lt", "__proto__", "'><b>", "$'`", strings.Repeat("W", 1000),
	}
	const message = `</script><img src=x onerror=window.owned=1>`
	k := open(t, kernel.Options{})
	for i, name := range append(names, "left\u202eright") {
		put(t, k, kernel.Submitter{Author: message}, "(data Str [] (SNil) (SCons Int Str)) (defn "+name+` [] [] Str "`+message+strconv.Itoa(i)+`" (prop `+name+" [] false))")
	}
	page := writePage(t, k, append(names, "left\u202eright")...)
	v := visitPage(t, page)
	v.Screen(390, 800, "light", chromedp.EmulateMobile)
	for _, name := range append(names, `left\u202eright`) {
		v.Click(link("#graph", name))
		v.expect(opened, name)
		v.expectInPanel("(defn "+name, `"`+message, " · "+message)
		v.expect(overflows, "false")
		v.Type(kb.Escape)
	}
	v.expect(`[window.owned, document.images.length, document.scripts.length, document.body.innerText.includes("\u202e")]`, ",0,2,false")

	// The policy stands behind the escaping, and the test sees what it stops.
	tab := browser.Start(t)
	tab.Open(page)
	tab.Eval(`document.body.append(Object.assign(new Image(), {src: "missing.png"}))`)
	if _, problems := tab.Activity(); !strings.Contains(strings.Join(problems, ""), "Content Security Policy") {
		t.Errorf("an image was not refused: %s", problems)
	}
}

func TestAThousandDefinitions(t *testing.T) {
	k := open(t, kernel.Options{})
	put(t, k, kernel.Submitter{}, thousand())
	v := visitPage(t, writePage(t, k))
	v.expect(query("#count")+".textContent", "1000 shown")
	v.expect(overflows, "false")
	v.search("step-99")
	v.expect(query("#count")+".textContent", "11 shown")
	v.Type(kb.Enter)
	v.expect(opened, "step-99")
	v.expect(query("#panel")+`.querySelectorAll(".links a").length >= 2`, "true")
	t.Log("milliseconds to show them all again:", v.Eval(`((start) => { search.value = ""; showGraph(); return performance.now() - start; })(performance.now())`))
	v.photograph("thousand")
}
