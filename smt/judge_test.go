package smt_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/smt"
)

func TestJudge(t *testing.T) {
	const noModel = "(error \"line 4 column 10: model is not available\")\n"
	info := func(consumed int, reason string) string {
		return fmt.Sprintf("(:rlimit %d)\n(:reason-unknown %q)\n", consumed, reason)
	}
	tests := []struct {
		name, output string // at a budget of 1000
		want         smt.Finding
		consumed     uint64
		text         string // the model, or part of the reason
	}{
		{"unsat", "unsat\n" + info(7, ""), smt.Unsat, 7, ""},
		{"an error after the verdict", "unsat\n" + noModel + info(7, ""), smt.Unsat, 7, ""},
		{"unsat needs no telemetry", "unsat\r\n", smt.Unsat, 0, ""},
		{"sat", "sat\n(\n  (define-fun x () Int 1)\n)\n" + info(9, ""), smt.Sat, 9, "(\n  (define-fun x () Int 1)\n)"},
		{"sat with no model", "sat\n" + noModel + info(9, ""), smt.Sat, 9, ""},
		{"exhausted", "unknown\n" + noModel + info(1000, "canceled"), smt.Exhausted, 1000, "canceled"},
		{"exhausted in a push", "unknown\n" + info(1003, "push canceled"), smt.Exhausted, 1003, "push"},
		{"exhausted in a rewrite", "unknown\n" + info(1003, "max. resource limit exceeded"), smt.Exhausted, 1003, "max."},
		{"exhausted in a theory", "unknown\n" + info(1003, "(incomplete quantifiers)"), smt.Exhausted, 1003, "incomplete"},
		{"gave up", "unknown\n" + info(999, "(incomplete quantifiers)"), smt.GaveUp, 999, "incomplete"},
		{"cancelled under budget", "unknown\n" + info(999, "canceled"), smt.Invalid, 999, "cancelled after 999"},
		{"limit under budget", "unknown\n" + info(999, "max. resource limit exceeded"), smt.Invalid, 999, "cancelled"},
		{"memout", "unknown\n" + info(2000, "memout"), smt.Invalid, 2000, "out of memory"},
		{"memory bound", "unknown\n" + info(5, "max. memory exceeded"), smt.Invalid, 5, "out of memory"},
		{"signal", "unknown\n" + info(5, "interrupted from keyboard"), smt.Invalid, 5, "from outside"},
		{"blank reason", "unknown\n" + info(2000, " "), smt.Invalid, 2000, "no reason"},
		{"no reason", "unknown\n(:rlimit 2000)\n(:reason-unknown \"canc", smt.Invalid, 2000, "telemetry"},
		{"no count", "unknown\n(:rlimit many)\n(:reason-unknown \"canceled\")\n", smt.Invalid, 0, "telemetry"},
		{"nothing", "\n", smt.Invalid, 0, "printed nothing"},
		{"an error, then unsat", "(error \"unknown constant \x1b\")\nunsat\n" + info(7, ""), smt.Invalid, 0, `"unknown constant \x1b"`},
		{"unsat inside an error", "(error \"a\nunsat\n", smt.Invalid, 0, "in place of a verdict"},
		{"a command skipped", "unsupported\nunsat\n" + info(7, ""), smt.Invalid, 0, `"unsupported"`},
		{"nearly unsat", "unsatisfiable\n", smt.Invalid, 0, "in place of a verdict"},
		{"unsat in a sentence", "unsat core is not available\n", smt.Invalid, 0, "in place of a verdict"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := smt.Judge(smt.Attempt{Rlimit: 1000}, smt.Answer{Output: tt.output})
			textOK := got.Model == "" && strings.Contains(got.Reason, tt.text)
			if tt.want == smt.Sat {
				textOK = got.Model == tt.text
			}
			if got.Finding != tt.want || got.Consumed != tt.consumed || !textOK {
				t.Errorf("got %+v, want %v after %d with %q", got, tt.want, tt.consumed, tt.text)
			}
		})
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("unsat\n(:rlimit 7)\n(:reason-unknown \"\")\n")
	f.Add("; x\n|unsat|\n")
	f.Fuzz(func(t *testing.T, output string) {
		j := smt.Judge(smt.Attempt{Rlimit: 5}, smt.Answer{Output: output})
		if j.Finding == smt.Unsat && strings.Fields(output)[0] != "unsat" {
			t.Errorf("%q counts as unsat", output)
		}
	})
}

func TestAttemptCheck(t *testing.T) {
	const good = "(declare-fun |f x| (Int) Int) ; why\n" +
		"(assert (forall ((p Int)) (! (= (|f x| p) 0) :pattern ((|f x| p)))))\n(check-sat)\n(get-model)\n"
	if err := (smt.Attempt{Script: good, Rlimit: 1<<32 - 1}).Check(); err != nil {
		t.Error(err)
	}
	tests := []struct {
		script string
		rlimit uint64
		want   string
	}{
		{good, 0, "budget 0"},
		{good, 1 << 32, "budget 4294967296"},
		{"", 1, "no (check-sat)"},
		{"\n(set-option :rlimit 0)(check-sat)", 1, `line 2: the command "set-option"`},
		{"(|set-option| :rlimit 0)(check-sat)", 1, "the command"},
		{"(assert (set-option :rlimit 0))(check-sat)", 1, `":rlimit" is not allowed`},
		{`(echo "unsat")(check-sat)`, 1, `the command "echo"`},
		{`(assert (include "other"))(check-sat)`, 1, "not allowed in a script"},
		{"(declare-const |a\nb| Int)(check-sat)", 1, "not allowed in a script"},
		{"(check-sat)(check-sat)", 1, `the command "check-sat"`},
		{"(check-sat)(assert false)", 1, `the command "assert"`},
		{"(get-model)(check-sat)", 1, `the command "get-model"`},
		{"(check-sat))", 1, "is not a command"},
		{"(check-sat", 1, "ends inside a command"},
		{"(assert #| ) |# true)(check-sat)", 1, "malformed"},
	}
	for _, tt := range tests {
		err := smt.Attempt{Script: tt.script, Rlimit: tt.rlimit}.Check()
		if !errors.Is(err, smt.ErrBadAttempt) || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q at %d: got %v, want %q", tt.script, tt.rlimit, err, tt.want)
		}
	}
}
