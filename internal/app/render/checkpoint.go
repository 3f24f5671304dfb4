package render

import "github.com/oath/oath/journal/checkpoint"

// Verified returns what a checkpoint or a proof has shown, a fact to a line.
func Verified(v *checkpoint.Verified) string {
	var p page
	p.line("checkpoint of %s: %d entries, root %s", v.Origin, v.Size, v.Root)
	if v.Signer != "" {
		p.line("✓ signed by %s", v.Signer)
	}
	for _, name := range v.Witnesses {
		p.line("✓ cosigned by %s", name)
	}
	if v.Extends != nil {
		p.line("✓ extends the checkpoint of %d entries", *v.Extends)
	}
	if v.Seq > 0 {
		p.line("✓ includes entry %d: %s", v.Seq, v.Entry)
	}
	return p.String()
}
