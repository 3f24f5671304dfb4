package rule

import (
	"slices"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
)

// TrustedPrimitives returns those that no proof can see into (SPEC §1.3, §7).
func TrustedPrimitives() []o1.Op { return []o1.Op{o1.OpHMAC, o1.OpBytesEqCT} }

var trustedPrimitive = Rule{
	ID:      "trusted-primitive",
	Profile: replay.Strict,
	Refuses: "A use of hmac-sha256 or bytes-eq-ct that --allow does not name.",
	check: eachMember(func(facts *replay.Facts, m *replay.Member, j *judge) {
		if m.Func == nil {
			return
		}
		used := map[o1.Op]bool{}
		note := func(t o1.Term) bool {
			if prim, ok := t.(*o1.Prim); ok {
				used[prim.Op] = true
			}
			return true
		}
		o1.Inspect(m.Func.Body, note)
		for _, p := range m.Func.Props {
			o1.Inspect(p.Body, note)
		}
		for _, op := range TrustedPrimitives() {
			if used[op] && !slices.Contains(facts.Allow, op) {
				j.refuse(member(m), "it uses %s, which is trusted and not proved; --allow %[1]s accepts that", op)
			}
		}
	}),
}
