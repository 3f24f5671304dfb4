package cli

import (
	"bufio"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() { register(groupRead, (*app).logVerb) }

func (a *app) logVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log [NAME...]",
		Short: "Show the journal of attempts, and verify all of it",
		Long: `Log checks the spelling, sequence, chain and signatures of every entry, and each
signed statement against the history before it. It exits 1 on any finding, and
warns of an entry that the reservations of its time did not allow.
Only --checkpoint can show that no entries are missing at the end.`,
		Example: "  oath log\n  oath log sort\n  oath log --checkpoint monday.checkpoint --signer ci.pub",
	}
	checkCheckpoint := a.checkpointFlags(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) error {
		list := &entryList{out: bufio.NewWriter(a.stdout), json: a.json, whole: len(names) == 0}
		verdict, err := k.Log(cmd.Context(), names, list.add)
		if err := errors.Join(err, list.close()); err != nil {
			return err
		}
		if !list.started && !list.whole {
			a.advise(render.NoEntries(names))
		}
		a.advise(render.JournalNotes(verdict))
		a.failOnFindings(verdict)
		return checkCheckpoint(cmd.Context(), k)
	})
	return a.withJSON(cmd)
}

func (a *app) failOnFindings(verdict *journal.Report) {
	for _, finding := range render.JournalFindings(verdict) {
		a.fail(finding)
	}
}

// An entryList prints entries as they come, so that a journal of any length is
// shown in constant memory.
type entryList struct {
	out     *bufio.Writer
	json    bool
	whole   bool // no names narrow it
	started bool
}

func (l *entryList) add(r *journal.Record) error {
	if !l.json {
		l.started = true
		_, err := l.out.WriteString(render.Entry(r.Entry))
		return err
	}
	object, err := render.JSON(r.Entry)
	if err != nil {
		return err
	}
	lead := ",\n"
	if !l.started {
		lead, l.started = "[\n", true
	}
	_, err = l.out.WriteString(strings.ReplaceAll(lead+strings.TrimSuffix(object, "\n"), "\n", "\n  "))
	return err
}

func (l *entryList) close() error {
	switch {
	case l.json && l.started:
		l.out.WriteString("\n]\n")
	case l.json:
		l.out.WriteString("[]\n")
	case !l.started && l.whole:
		l.out.WriteString(render.EmptyLog)
	}
	return l.out.Flush()
}
