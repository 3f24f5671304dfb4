package cli

import (
	"io"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/oath/oath/internal/app/verb"
)

// progress starts a bar on stderr, if that is a screen. Until it is stopped, what
// the verb prints there appears above it. step is safe for concurrent use.
func (a *app) progress(label string) (step func(done, total int), stop func()) {
	stdout, stderr := a.Stdout, a.Stderr
	if !verb.IsScreen(stderr) {
		return func(int, int) {}, func() {}
	}
	bars := mpb.New(mpb.WithOutput(stderr), mpb.WithWidth(40))
	bar := bars.AddBar(0,
		mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(label+" ")),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d "), decor.Elapsed(decor.ET_STYLE_GO)))
	a.Stderr = bars
	if verb.IsScreen(stdout) {
		a.Stdout = bars
	}
	step = func(done, total int) {
		bar.SetTotal(int64(total), false)
		bar.SetCurrent(int64(done))
	}
	return step, func() {
		// The echo of a Ctrl-C moves the cursor, and the bar is erased from there.
		io.WriteString(stderr, "\r")
		bar.Abort(true)
		bars.Wait()
		a.Stdout, a.Stderr = stdout, stderr
	}
}
