package render

import (
	"slices"
	"strings"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/license"
)

// Licensing returns an evaluation, and under it the assertions that it was
// derived from. The two are different claims, and stay apart (SPEC §12).
func Licensing(l kernel.Licensing) string {
	var p page
	p.line("%s #%s: derived from the assertions below; not legal advice, and UNSTATED is not permission", l.Name, short(l.Subject))
	for _, d := range license.Dimensions() {
		var causes []string
		for _, m := range l.Members {
			if slices.Contains(m.Causes, d) {
				causes = append(causes, m.Name)
			}
		}
		if causes == nil {
			p.line("  %-13s %s", d, l.Grants[d])
		} else {
			p.line("  %-13s %-8s  because of %s", d, l.Grants[d], strings.Join(causes, ", "))
		}
	}
	p.line("asserted:")
	for _, m := range l.Members {
		p.line("  %-16s #%s  %s", m.Name, short(m.Artifact), assertion(m))
	}
	p.line("engine: %s, policy: %s", l.Engine, l.Policy)
	p.line("model: %s (%s)", l.Model, l.ModelDigest)
	p.line("digest: %s", l.Digest)
	return p.String()
}

func assertion(m kernel.LicensedMember) string {
	by := m.License + ", by key " + short(m.Publisher)
	switch {
	case m.Publisher == "":
		return "- (no signed publication)"
	case m.Legacy:
		return by + " (oath-publish/1 has no licence line)"
	case m.Reading == license.Unasserted:
		return by + " (no terms asserted)"
	case m.Reading == license.Compound:
		return by + " (compound, which is yours to resolve)"
	case m.Reading == license.Unknown:
		return by + " (not in the model)"
	}
	return by
}
