package report_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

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
	v.Screen(1280, 800, false, "light")
	address := v.Open(path)
	t.Cleanup(func() {
		v.Eval("0")
		if len(v.Problems) > 0 || !slices.Equal(v.Requests, []string{address}) {
			t.Errorf("requests: %q\nproblems: %s", v.Requests, v.Problems)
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

// link is the link to a definition, in #graph or in #panel.
func link(within, name string) string {
	return `[...` + query(within) + `.querySelectorAll("a")].find((a) => a.children[1].textContent === ` + strconv.Quote(name) + `)`
}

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
		v.expect(query("#graph em")+".previousSibling.textContent", "settle")
		v.expect(link("#graph", "close-out")+".offsetTop < "+link("#graph", "settle")+".offsetTop", "true")
		v.expect(query("#edges")+`.getAttribute("d").match(/M/g).length`, "5")

		v.Click(link("#graph", "close-out"))
		v.expectInPanel("(defn close-out", "tested(prop costs [", "Weakest link✗settle", "none asserted")
		v.Click(link("#panel", "settle"))
		v.expectInPanel("any-order", "falsified", "Counterexample", "Certificate: induction", "Z3 4.16.0", "MIT", "bank · signed", "(this version)")
		v.Click(link("#panel", "apply"))
		v.expectInPanel("The properties kill", "survived", "\n+ ")
		v.Click(query("#related"))
		v.expect(shown, "Request apply close-out settle")
		v.Eval("history.back()")
		v.expect(opened, "settle")
		v.Press("Escape")
		v.expect(opened, "undefined")
		v.expect(shown, all)

		v.Click(query(".filters .asserted"))
		v.expect(shown, "fee")
		v.Click(query(".filters .asserted"))
		v.Press("/")
		v.Type("Overdraws")
		v.expect(shown, "apply settle")
		v.Press("ArrowDown")
		v.expect(focused, "settle")
		v.Press("ArrowDown")
		v.Press("Enter")
		v.expect(opened, "apply")
		v.Press("/")
		v.Type("no such thing")
		v.expect(query("#nothing")+".hidden", "false")
	})

	t.Run("looks", func(t *testing.T) {
		v := visitPage(t, writePage(t, k, "close-out", "set-add", "reverse"))
		v.Click(link("#graph", "settle"))
		v.Click(query("#panel summary"))
		v.Eval(query("#panel") + ".scrollTo(0, 0)")
		v.photograph("report")
		background := v.Eval("getComputedStyle(document.body).backgroundColor")
		v.Screen(390, 800, true, "dark")
		v.expect("getComputedStyle(document.body).backgroundColor === "+strconv.Quote(background), "false")
		v.expect(overflows, "false")
		v.photograph("phone-panel")
		v.Click(query("#panel button"))
		v.expect(opened, "undefined")
		v.photograph("phone")
	})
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
	v := visitPage(t, writePage(t, k, append(names, "left\u202eright")...))
	v.Screen(390, 800, true, "light")
	for _, name := range append(names, `left\u202eright`) {
		v.Click(link("#graph", name))
		v.expect(opened, name)
		v.expectInPanel("(defn "+name, `"`+message, " · "+message)
		v.expect(overflows, "false")
		v.Press("Escape")
	}
	v.expect(`[window.owned, document.images.length, document.scripts.length, document.body.innerText.includes("\u202e")]`, ",0,2,false")

	// The policy stands behind the escaping, and the test sees what it stops.
	v.Eval(`document.body.append(Object.assign(new Image(), {src: "missing.png"}))`)
	if v.Eval("0"); !strings.Contains(strings.Join(v.Problems, ""), "Content Security Policy") {
		t.Errorf("an image was not refused: %s", v.Problems)
	}
	v.Problems, v.Requests = nil, v.Requests[:1]
}

func TestAThousandDefinitions(t *testing.T) {
	k := open(t, kernel.Options{})
	put(t, k, kernel.Submitter{}, thousand())
	v := visitPage(t, writePage(t, k))
	v.expect(query("#count")+".textContent", "1000 shown")
	v.expect(overflows, "false")
	v.Press("/")
	v.Type("step-99")
	v.expect(query("#count")+".textContent", "11 shown")
	v.Press("Enter")
	v.expect(opened, "step-99")
	v.expect(query("#panel")+`.querySelectorAll(".links a").length >= 2`, "true")
	t.Log("milliseconds to show them all again:", v.Eval(`((start) => { search.value = ""; showGraph(); return performance.now() - start; })(performance.now())`))
	v.photograph("thousand")
}
