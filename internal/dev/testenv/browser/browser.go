// Package browser drives headless Chromium from a test, over the DevTools protocol
// on a pipe. It opens no port.
package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/oath/oath/internal/dev/testenv"
)

// patience bounds the wait for one reply, on however loaded a machine.
const patience = 3 * time.Minute

// An object is the parameters of a command.
type object = map[string]any

// A Tab is the one page of a browser. Whatever goes wrong fails its test.
type Tab struct {
	// Requests has every address that the page has asked for, and Problems all that
	// it has thrown or that the console has shown.
	Requests, Problems []string

	t       testing.TB
	to      *os.File
	from    *os.File
	reader  *bufio.Reader
	session string
	sent    int
	loaded  bool
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

// Start starts a browser, which ends with the test.
func Start(t testing.TB) *Tab {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a child process inherits no pipes by number here")
	}
	// Its helper processes may outlive it for a moment, and write to the profile.
	profile, err := os.MkdirTemp("", "chromium")
	tab := &Tab{t: t}
	tab.check(err)
	cmd := exec.Command(testenv.Program(t, "chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--hide-scrollbars",
		"--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // without which it will not start as root
	}
	commands, to, err := os.Pipe()
	tab.check(err)
	from, replies, err := os.Pipe()
	tab.check(err)
	tab.to, tab.from, tab.reader, cmd.ExtraFiles = to, from, bufio.NewReader(from), []*os.File{commands, replies}
	tab.check(cmd.Start())
	commands.Close()
	replies.Close()
	t.Cleanup(func() {
		to.Close() // which tells it to exit
		overdue := time.AfterFunc(patience, func() { cmd.Process.Kill() })
		cmd.Wait()
		overdue.Stop()
		from.Close()
		os.RemoveAll(profile)
	})

	var target struct{ TargetID, SessionID string }
	tab.call("Target.createTarget", object{"url": "about:blank"}, &target)
	tab.call("Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}, &target)
	tab.session = target.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		tab.call(domain+".enable", nil, nil)
	}
	tab.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	return tab
}

func (tab *Tab) check(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// call sends a command, and reads its result into result unless that is nil.
func (tab *Tab) call(method string, params object, result any) {
	tab.t.Helper()
	tab.sent++
	raw, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  object `json:"params,omitempty"`
	}{tab.sent, tab.session, method, params})
	tab.check(err)
	_, err = tab.to.Write(append(raw, 0))
	tab.check(err)
	reply := tab.next()
	for reply.ID != tab.sent {
		reply = tab.next()
	}
	if reply.Error != nil {
		tab.t.Fatalf("%s: %s", method, reply.Error.Message)
	} else if result != nil {
		tab.check(json.Unmarshal(reply.Result, result))
	}
}

// next reads one message, and notes it if it is an event that tests care about.
func (tab *Tab) next() (m message) {
	tab.t.Helper()
	tab.from.SetReadDeadline(time.Now().Add(patience))
	raw, err := tab.reader.ReadBytes(0)
	tab.check(err)
	tab.check(json.Unmarshal(raw[:len(raw)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		tab.loaded = true
	case "Network.requestWillBeSent":
		var sent struct{ Request struct{ URL string } }
		tab.check(json.Unmarshal(m.Params, &sent))
		tab.Requests = append(tab.Requests, sent.Request.URL)
	case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
		tab.Problems = append(tab.Problems, string(m.Params))
	}
	return m
}

// Open loads a file, and returns its address. It forgets earlier requests.
func (tab *Tab) Open(path string) string {
	tab.t.Helper()
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	tab.loaded, tab.Requests = false, nil
	tab.call("Page.navigate", object{"url": address}, nil)
	for !tab.loaded {
		tab.next()
	}
	return address
}

// Screen sets the size of the window, and the scheme: "light" or "dark".
func (tab *Tab) Screen(width, height int, phone bool, scheme string) {
	tab.t.Helper()
	tab.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "mobile": phone, "deviceScaleFactor": 1}, nil)
	tab.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// Eval returns the value of an expression as text, once the page has drawn what it
// had to draw.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	const settled = `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	tab.call("Runtime.evaluate", object{"expression": settled + ".then(() => " + settled + ").then(() => String(" + expression + "))", "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		tab.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// Click clicks with the mouse on the element that an expression gives.
func (tab *Tab) Click(element string) {
	tab.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(tab.Eval(`((e) => { e.scrollIntoView({block: "center", inline: "center"}); const r = e.getBoundingClientRect();
		return (r.x + r.width / 2) + " " + (r.y + r.height / 2); })(`+element+`)`), &x, &y)
	tab.check(err)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		tab.call("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

// Press presses a key, named as in KeyboardEvent.key.
func (tab *Tab) Press(key string) {
	tab.t.Helper()
	for _, kind := range []string{"keyDown", "keyUp"} {
		tab.call("Input.dispatchKeyEvent", object{"type": kind, "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9, "Enter": 13}[key]}, nil)
	}
}

// Type types text into whatever has the focus.
func (tab *Tab) Type(text string) {
	tab.t.Helper()
	tab.call("Input.insertText", object{"text": text}, nil)
}

// Screenshot returns what the window shows, as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	tab.Eval("0")
	var shot struct{ Data []byte }
	tab.call("Page.captureScreenshot", nil, &shot)
	return shot.Data
}
