package cvc5_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cvc5"
)

// says is a solver that has one answer for everything.
type says string

func (s says) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: string(s) + "\n"}, nil
}

func TestOnlyASatFromCvc5OverturnsAnUnsat(t *testing.T) {
	t.Setenv("OATH_CVC5", testenv.Program(t, "cvc5"))
	const x = "(declare-const x Int)\n"
	for _, tt := range []struct {
		name, first, script string
		want                cvc5.Tally
	}{
		{"both agree", "unsat", x + "(assert (< x x))\n(check-sat)\n(get-model)", cvc5.Tally{Confirmed: 1}},
		{"our own strategy", "unsat", x + "(assert (< (* x x) 0))\n" + smt.CheckSat, cvc5.Tally{Confirmed: 1}},
		{"a name that cvc5 has too", "unsat", "(declare-datatypes ((Set 0)) (((sin))))(assert (not (= sin sin)))(check-sat)", cvc5.Tally{Confirmed: 1}},
		{"the first is wrong", "unsat", x + "(assert (= (* 2 x) 900))\n(check-sat)", cvc5.Tally{Refuted: 1}},
		{"cvc5 cannot tell", "unsat", "(declare-fun f (Int) Int)(assert (forall ((n Int)) (< (f n) (f (+ n 1)))))(check-sat)", cvc5.Tally{Unknown: 1}},
		{"cvc5 cannot read it", "unsat", "(assert undeclared)(check-sat)", cvc5.Tally{Unknown: 1}},
		{"nothing to check", "sat", x + "(check-sat)", cvc5.Tally{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s, err := cvc5.New(t.Context(), says(tt.first))
			if err != nil {
				t.Fatal(err)
			}
			for range 2 { // and it counts once
				answer, err := s.Solve(t.Context(), smt.Attempt{Script: tt.script, Rlimit: 1000})
				if refuted := tt.want.Refuted > 0; errors.Is(err, cvc5.ErrRefuted) != refuted || (answer.Output == tt.first+"\n") == refuted {
					t.Errorf("got %+v, %v", answer, err)
				}
			}
			got := s.Tally()
			tt.want.Version = got.Version
			if got != tt.want || got.Version == "" {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}

func TestNoCvc5(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "absent"), testenv.Program(t, "true")} {
		t.Setenv("OATH_CVC5", path)
		if _, err := cvc5.New(t.Context(), says("unsat")); !errors.Is(err, cvc5.ErrMissing) {
			t.Errorf("%s: got %v, want ErrMissing", path, err)
		}
	}
}
