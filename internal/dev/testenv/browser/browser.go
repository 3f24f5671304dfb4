// Package browser drives headless Chromium from a test, through chromedp.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/oath/oath/internal/dev/testenv"
)

// A Tab is the one page of a browser. Whatever goes wrong fails its test.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu                 sync.Mutex
	requests, problems []string
}

// Start starts a browser, which ends with the test.
func Start(t testing.TB) *Tab {
	t.Helper()
	ctx, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(release)
	tab := &Tab{t: t}
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(tab.note))
	t.Cleanup(closeTab)
	tab.ctx = ctx
	tab.Do()
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	tab.check(err)
	return tab
}

func (tab *Tab) note(event any) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		tab.requests = append(tab.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		tab.problems = append(tab.problems, fmt.Sprint(e.ExceptionDetails))
	case *runtime.EventConsoleAPICalled:
		tab.problems = append(tab.problems, fmt.Sprint("console.", e.Type))
	case *log.EventEntryAdded:
		tab.problems = append(tab.problems, e.Entry.Text)
	}
}

// Activity returns every address that the page has asked for, and all that it has
// thrown or that the console has shown.
func (tab *Tab) Activity() (requests, problems []string) {
	tab.Eval("0")
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.requests), slices.Clone(tab.problems)
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// Do runs steps, such as chromedp.KeyEvent.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	tab.check(chromedp.Do(tab.ctx, steps...))
}

// Open loads a file, and returns its address.
func (tab *Tab) Open(path string) string {
	tab.t.Helper()
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	tab.Do(chromedp.Navigate(address))
	return address
}

// Screen sets the size of the window, and the scheme: "light" or "dark".
func (tab *Tab) Screen(width, height int64, scheme string, opts ...chromedp.EmulateViewportOption) {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(width, height, opts...))
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	tab.check(err)
}

// Eval returns the value of an expression as text, once the page has drawn what it
// had to draw.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	const settled = `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string](
		settled+".then(() => "+settled+").then(() => String("+expression+"))", chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Click clicks with the mouse on the element that an expression gives.
func (tab *Tab) Click(element string) {
	tab.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(tab.Eval(`((e) => { e.scrollIntoView({block: "center", inline: "center"}); const r = e.getBoundingClientRect();
		return (r.x + r.width / 2) + " " + (r.y + r.height / 2); })(`+element+`)`), &x, &y)
	tab.check(err)
	tab.Do(chromedp.MouseClickXY(x, y))
}

// Type presses a key for each character. Package kb of chromedp names the other keys.
func (tab *Tab) Type(keys string) {
	tab.t.Helper()
	tab.Eval("0")
	tab.Do(chromedp.KeyEvent(keys))
}

// Screenshot returns what the window shows, as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	tab.Eval("0")
	png, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
	tab.check(err)
	return png
}
