// Package cvc5 asks a second solver about each obligation that Z3 has settled.
//
// A proof otherwise trusts one program. [New] wraps a solver so that every script
// that it finds unsatisfiable also goes to cvc5. If cvc5 finds it satisfiable, the
// attempt fails with [ErrRefuted] and proves nothing. If cvc5 cannot decide, the
// first answer stands, and [SecondOpinion.Tally] counts it.
package cvc5

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/oath/oath/smt"
)

var (
	// ErrMissing matches the error of [New] when there is no cvc5 to run.
	ErrMissing = errors.New("cvc5 is not installed: put it on PATH, or set OATH_CVC5")
	// ErrRefuted is the error of an attempt on which the two solvers disagree.
	ErrRefuted = errors.New("cvc5 finds a model of an obligation that Z3 finds unsatisfiable")
)

const (
	// logic has the theories that our scripts use, and so reserves no other's names.
	logic = "(set-logic AUFFPDTNIRA)\n"
	// budget is in cvc5's own resource units, which are not Z3's.
	budget = "--rlimit-per=500000"
	// wallCap ends the work that cvc5 does not count. It can only make an answer unknown.
	wallCap = 30 * time.Second
)

// A Tally counts distinct obligations by what cvc5 said of them.
type Tally struct {
	Version   string `json:"version"`
	Confirmed int    `json:"confirmed"`
	Unknown   int    `json:"unknown"`
	Refuted   int    `json:"refuted"`
}

// String reads like "cvc5 1.0.3 confirmed 117 of 119 obligations; 2 unknown".
func (t Tally) String() string {
	s := fmt.Sprintf("cvc5 %s confirmed %d of %d obligations", t.Version, t.Confirmed, t.Confirmed+t.Unknown+t.Refuted)
	if t.Unknown > 0 {
		s += fmt.Sprintf("; %d unknown", t.Unknown)
	}
	if t.Refuted > 0 {
		s += fmt.Sprintf("; %d refuted", t.Refuted)
	}
	return s
}

// A SecondOpinion is an [smt.Solver] that has cvc5 check another's "unsat".
type SecondOpinion struct {
	first         smt.Solver
	path, version string

	mu       sync.Mutex
	verdicts map[[sha256.Size]byte]string
}

// New finds cvc5, at OATH_CVC5 or else on PATH, and puts it behind first.
func New(ctx context.Context, first smt.Solver) (*SecondOpinion, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("OATH_CVC5"), "cvc5"))
	if err != nil {
		return nil, fmt.Errorf("%w (%v)", ErrMissing, err)
	}
	s := &SecondOpinion{first: first, path: path, verdicts: map[[sha256.Size]byte]string{}}
	reply, err := s.run(ctx, "(get-info :version)")
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Sscanf(reply, "(:version %q)", &s.version); err != nil {
		return nil, fmt.Errorf("%w (asked for its version, %s printed %.100q)", ErrMissing, path, reply)
	}
	return s, nil
}

// Solve returns the first solver's answer, unless cvc5 refutes it.
func (s *SecondOpinion) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	answer, err := s.first.Solve(ctx, a)
	if err != nil || smt.Judge(a, answer).Finding != smt.Unsat {
		return answer, err
	}
	verdict, err := s.ask(ctx, a)
	if err != nil {
		return smt.Answer{}, err
	}
	if verdict == "sat" {
		return smt.Answer{}, ErrRefuted
	}
	return answer, nil
}

// ask returns the first line that cvc5 prints for an attempt.
func (s *SecondOpinion) ask(ctx context.Context, a smt.Attempt) (string, error) {
	if err := a.Check(); err != nil {
		return "", err
	}
	problem := a.Script[:strings.LastIndex(a.Script, "check-sat")] + "check-sat)\n"
	key := sha256.Sum256([]byte(problem))
	s.mu.Lock()
	verdict, known := s.verdicts[key]
	s.mu.Unlock()
	if known {
		return verdict, nil
	}
	verdict, err := s.run(ctx, logic+problem)
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts[key] = verdict
	return verdict, nil
}

// run returns the first line that cvc5 prints, if any. A crash, or a script that
// it cannot read, is no error: it has not decided.
func (s *SecondOpinion) run(ctx context.Context, input string) (string, error) {
	capped, cancel := context.WithTimeout(ctx, wallCap)
	defer cancel()
	cmd := exec.CommandContext(capped, s.path, "--lang=smt2", budget)
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), time.Second
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if cmd.ProcessState == nil {
		return "", fmt.Errorf("%w (%v)", ErrMissing, err)
	}
	line, _, _ := strings.Cut(string(output), "\n")
	return strings.TrimSpace(line), nil
}

// Tally returns the counts so far.
func (s *SecondOpinion) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := Tally{Version: s.version}
	for _, verdict := range s.verdicts {
		switch verdict {
		case "unsat":
			t.Confirmed++
		case "sat":
			t.Refuted++
		default:
			t.Unknown++
		}
	}
	return t
}
