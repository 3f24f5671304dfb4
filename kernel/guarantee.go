package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// TotalitySuffix returns what follows a guarantee in a one-line report.
func TotalitySuffix(t o1.Termination) string {
	switch {
	case t.Total():
		return " · total"
	case t == "":
		return ""
	}
	return " · termination unproven"
}

// recordTests writes the outcome of a function's tests into its metadata
// (SPEC §5). Proofs are kept unless a property fails.
func recordTests(m *o1.Meta, tests []PropReport) {
	var failing []string
	for i, t := range tests {
		if !t.OK() {
			failing = append(failing, m.PropName(i))
		}
	}
	switch {
	case len(tests) == 0:
		m.Guarantee, m.ProvenProps = o1.Guarantee{Level: o1.Asserted}, nil
	case len(failing) > 0:
		m.Guarantee, m.ProvenProps = o1.Guarantee{Level: o1.Falsified, Falsified: failing}, nil
	default:
		level := o1.Tested
		if m.Guarantee.Level == o1.Proven && allProven(m, len(tests)) {
			level = o1.Proven
		}
		m.Guarantee = o1.Guarantee{Level: level, Cases: tests[0].Passed, Proven: len(m.ProvenProps)}
	}
}

// allProven reports whether each of n properties is recorded as proven.
func allProven(m *o1.Meta, n int) bool {
	for i := range n {
		if !slices.Contains(m.ProvenProps, i) {
			return false
		}
	}
	return true
}

// capabilitiesText lists the verdicts on higher-order parameters, as in
// "f: confined, o: ESCAPES".
func capabilitiesText(m *o1.Meta) string {
	var parts []string
	for i, verdict := range m.Confinement {
		switch verdict {
		case o1.Confined:
			parts = append(parts, paramName(m.ParamNames, i)+": confined")
		case o1.Escapes:
			parts = append(parts, paramName(m.ParamNames, i)+": ESCAPES")
		}
	}
	return strings.Join(parts, ", ")
}

// paramName names parameter i. The lambdas that start a body are parameters
// too, and have no stored name.
func paramName(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("param %d", i)
}
