package verb

import (
	"bufio"
	"errors"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
)

func init() {
	add(&Verb{
		Name: "log", Usage: "[NAME...]", Group: Read, Page: "audit",
		Summary: "Show the journal of attempts, and verify all of it",
		Doc: `Log checks the spelling, sequence, chain and signatures of every entry, and each
signed statement against the history before it. It exits 1 on any finding, and
warns of an entry that the reservations of its time did not allow.
Times are self-reported, and only --checkpoint can show that no entries are
missing at the end.`,
		Example: "oath log\noath log sort\noath log --checkpoint monday.checkpoint --signer ci.pub",
		Tool:    "Show the journal: every attempt to put, accepted or not, with its author and its time, which is self-reported.",
		Run:     Runs(log),
		Remote: func(c *Call, args Args) Result {
			args["verify"] = true
			return c.ask(args)
		},
	})
}

func log(c *Call, in struct {
	filter
	trusted
	Last       int    `value:"number" help:"only this many of the latest entries"`
	Verify     bool   `arg:"tool" help:"fail if the journal does not verify, rather than warn"`
	Checkpoint string `arg:"command" value:"file" help:"demand that the journal extends this checkpoint"`
}) Result {
	if !c.Given("checkpoint") && c.FirstGiven(trusted{}) != "" {
		return Fail(errors.New("--signer, --witness-key and --quorum are about a --checkpoint, and none is given"))
	}
	names := in.selected().Names
	list := &entryList{last: in.Last, kept: []*journal.Entry{}}
	if c.Terminal != nil && in.Last <= 0 {
		list.out, list.json = bufio.NewWriter(c.Terminal.Stdout), c.Terminal.JSON
	}
	verdict, err := c.Kernel.Log(c.Context, names, list.add)
	r := list.close()
	switch {
	case err != nil || r.Err != nil:
		return Fail(errors.Join(err, r.Err))
	case list.count > 0:
		r.Advice = "note: times are self-reported by the store; only the order is verified\n"
	case len(names) > 0:
		r.Advice = render.NoEntries(names)
	case c.Terminal == nil:
		r.Text = strings.TrimSuffix(render.EmptyLog, "\n") // as the reference kernel's tool has it
	default:
		r.Text = render.EmptyLog
	}
	findings := render.JournalFindings(verdict)
	if c.Terminal == nil && !in.Verify {
		r.Advice += render.Each(findings, "", func(f error) string { return "warning: " + text.Safe(f.Error()) + "\n" })
		return r
	}
	r.Advice += render.JournalNotes(verdict)
	if c.Given("checkpoint") {
		advice, err := in.extended(c, in.Checkpoint)
		r.Advice, findings = r.Advice+advice, append(findings, err)
	}
	r.Err = errors.Join(findings...)
	return r
}

// An entryList prints entries as they come if it has an out, so that a journal of
// any length is shown in constant memory. Otherwise it keeps them, or the last few.
type entryList struct {
	out         *bufio.Writer
	json        bool
	kept        []*journal.Entry
	last, count int
}

func (l *entryList) add(r *journal.Record) error {
	l.count++
	switch {
	case l.out == nil:
		l.kept = append(l.kept, r.Entry)
		if l.last > 0 && len(l.kept) > l.last {
			l.kept = l.kept[1:]
		}
		return nil
	case !l.json:
		_, err := l.out.WriteString(render.Entry(r.Entry))
		return err
	}
	object, err := render.JSON(r.Entry)
	if err != nil {
		return err
	}
	lead := ",\n"
	if l.count == 1 {
		lead = "[\n"
	}
	_, err = l.out.WriteString(strings.ReplaceAll(lead+strings.TrimSuffix(object, "\n"), "\n", "\n  "))
	return err
}

// close returns what is still to be shown.
func (l *entryList) close() Result {
	if l.out == nil || l.count == 0 {
		return Result{Value: l.kept, Text: render.Each(l.kept, "", render.Entry)}
	}
	if l.json {
		l.out.WriteString("\n]\n")
	}
	return Result{Err: l.out.Flush()}
}
