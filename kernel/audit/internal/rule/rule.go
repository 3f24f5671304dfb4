// Package rule holds the rules of an audit. Each is one file that uses no other
// rule, and judges the facts of a replay without finding out any more.
package rule

import (
	"fmt"

	"github.com/oath/oath/kernel/audit/internal/replay"
)

// A Rule refuses one kind of thing.
type Rule struct {
	// ID is stable: reports, and the tools that read them, go by it.
	ID string
	// Profile is the first that applies the rule. Option, if set, must be given too.
	Profile replay.Profile
	Option  string
	// Refuses says what, as a sentence.
	Refuses string

	check func(*replay.Facts, *judge)
}

// All returns the registry, in the order of reports.
func All() []Rule {
	return []Rule{
		damagedObject, damagedJournal, unexplainedBinding, unauthorizedBinding, overclaim, counterexample, noProperties,
		unknownTermination, escapingCapability,
		unproven, vacuousGuard,
		hiddenPanic, trustedPrimitive, unconstrained, unpinnedSolver,
		lowScore, unsigned, solversDisagree,
	}
}

// A Place is what an objection is about. Any part may be missing.
type Place struct {
	Member *replay.Member
	Prop   *replay.Prop
	// File is relative to the store, and Line counts from 1.
	File string
	Line int64
}

// An Objection is a refusal or, if it has a Reason, what a rule could not judge.
type Objection struct {
	Place
	Message string
	Reason  replay.Reason
}

// Check returns the rule's objections, if the profile of the replay includes it.
func (r Rule) Check(facts *replay.Facts) []Objection {
	var j judge
	if facts.Profile >= r.Profile {
		r.check(facts, &j)
	}
	return j.objections
}

// A judge collects objections.
type judge struct{ objections []Objection }

func (j *judge) refuse(at Place, format string, args ...any) {
	j.objections = append(j.objections, Objection{Place: at, Message: fmt.Sprintf(format, args...)})
}

func (j *judge) doubt(at Place, d *replay.Doubt) {
	j.objections = append(j.objections, Objection{Place: at, Message: d.Detail, Reason: d.Reason})
}

func member(m *replay.Member) Place { return Place{Member: m} }

func prop(p *replay.Prop) Place { return Place{Member: p.Owner, Prop: p} }

// eachMember makes a rule's check out of one that looks at one definition.
func eachMember(check func(*replay.Facts, *replay.Member, *judge)) func(*replay.Facts, *judge) {
	return func(facts *replay.Facts, j *judge) {
		for _, m := range facts.Members {
			check(facts, m, j)
		}
	}
}

// eachProp makes a rule's check out of one that looks at one property.
func eachProp(check func(*replay.Facts, *replay.Prop, *judge)) func(*replay.Facts, *judge) {
	return eachMember(func(facts *replay.Facts, m *replay.Member, j *judge) {
		for _, p := range m.Props {
			check(facts, p, j)
		}
	})
}
