package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// nonTheorems is the suite whose problems are to be refuted.
const nonTheorems = "false"

// mislabelled are the problems of that suite that are true as they were
// converted. Proving one counts neither as solved nor as wrong.
var mislabelled = map[string]string{
	"regexp_deluxe_FromToConj": "(rep p 0 1) and (rep p 2 1) both end in Nil2, so neither side matches any string",
}

// A problem is one file, with what became of its one property.
type problem struct {
	suite, name string
	ended       chan struct{}

	kernel.PropVerdict
	took time.Duration
	err  error
}

func (p *problem) solve(ctx context.Context, c config) {
	defer close(p.ended)
	dir, err := os.MkdirTemp("", "tipbench")
	p.err = err
	if err != nil {
		return
	}
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(ctx, c.oath, "prove", "--json", "--timeout", c.timeout.String(), filepath.Join(c.dir, p.suite, p.name+".oath"))
	cmd.Env = append(os.Environ(), "OATH_STORE="+filepath.Join(dir, "store"), "OATH_CACHE="+filepath.Join(dir, "cache"))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	output, err := cmd.Output() // a counterexample is a failing exit status
	p.took = time.Since(start)

	var report []kernel.Proving
	if json.Unmarshal(output, &report) == nil {
		if i := slices.IndexFunc(report, func(r kernel.Proving) bool { return len(r.Props) == 1 }); i >= 0 {
			p.PropVerdict = report[i].Props[0]
			return
		}
	}
	p.err = errors.Join(err, fmt.Errorf("no verdict: %s", strings.TrimSpace(stderr.String())))
}

func (p *problem) disproved() bool { return p.Verdict == smt.Refuted || p.Verdict == smt.Falsified }

func (p *problem) solved() bool {
	if p.suite == nonTheorems {
		return p.disproved()
	}
	return p.Verdict == smt.Proven
}

func (p *problem) wrong() bool {
	if p.suite == nonTheorems && mislabelled[p.name] == "" {
		return p.Verdict == smt.Proven
	}
	return p.disproved()
}

// String is the problem's line in the output.
func (p *problem) String() string {
	note := strings.TrimSpace(string(p.Tier) + " " + p.Method)
	switch {
	case p.err != nil:
		note = "ERROR: " + p.err.Error()
	case p.wrong():
		note = "WRONG: " + note
	case p.suite == nonTheorems && mislabelled[p.name] != "":
		note = "true as converted: " + mislabelled[p.name]
	case !p.solved():
		note = p.Detail
	}
	return text.Safe(fmt.Sprintf("%-56s %-11s %5.1fs  %s", p.suite+"/"+p.name, p.Verdict, p.took.Seconds(), note))
}
