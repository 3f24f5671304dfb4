package cli

import (
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// A progress is a bar on stderr. Off a terminal it shows nothing.
type progress struct {
	app            *app
	stdout, stderr io.Writer // the app's own, while the bar stands in for them
	bars           *mpb.Progress
	bar            *mpb.Bar
}

// progress starts a bar. Until it is stopped, what the verb prints to the
// terminal appears above it.
func (a *app) progress(label string) *progress {
	p := &progress{app: a, stdout: a.stdout, stderr: a.stderr}
	if !isTerminal(a.stderr) {
		return p
	}
	p.bars = mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	p.bar = p.bars.AddBar(0,
		mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(label+" ")),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.Elapsed(decor.ET_STYLE_GO)))
	a.stderr = p.bars
	if isTerminal(a.stdout) {
		a.stdout = p.bars
	}
	return p
}

// set shows that done of total steps have ended. It is safe for concurrent use.
func (p *progress) set(done, total int) {
	if p.bar != nil {
		p.bar.SetTotal(int64(total), false)
		p.bar.SetCurrent(int64(done))
	}
}

// stop removes the bar.
func (p *progress) stop() {
	if p.bar != nil {
		// The echo of a Ctrl-C moves the cursor, and the bar is erased from there.
		io.WriteString(p.stderr, "\r")
		p.bar.Abort(true)
		p.bars.Wait()
		p.app.stdout, p.app.stderr = p.stdout, p.stderr
	}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
