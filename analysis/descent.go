package analysis

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A size compares a value with a parameter in the subterm order.
type size uint8

const (
	unrelated size = iota
	equal
	smaller
)

// A site is one self-call. sizes[i] compares argument i with parameter i.
type site struct {
	call   o1.Term
	sizes  []size
	counts bool // some parameter is passed a sum, difference or quotient of itself
}

func (s site) shrinks() bool { return slices.Contains(s.sizes, smaller) }

// undischarged returns the sites that no lexicographic order of the parameters
// discharges (SPEC §6.1).
//
// The specification backtracks over the choice of head, which takes factorial
// time. No choice is ever wrong: a head only removes sites, and an order that
// discharges a set of sites discharges every subset. So each round takes all
// the heads that it can.
func undischarged(sites []site, params int) []site {
	for {
		// A position may head an order if every site is related there.
		related := make([]int, params)
		for _, s := range sites {
			for i, size := range s.sizes {
				if size != unrelated {
					related[i]++
				}
			}
		}
		var rest []site
		for _, s := range sites {
			if !s.shrinksAtHead(related, len(sites)) {
				rest = append(rest, s)
			}
		}
		if len(rest) == len(sites) {
			return rest
		}
		sites = rest
	}
}

func (s site) shrinksAtHead(related []int, sites int) bool {
	for i, size := range s.sizes {
		if size == smaller && related[i] == sites {
			return true
		}
	}
	return false
}
