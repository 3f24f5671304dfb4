package conform

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/oath/oath/fixtures/claim"
	"github.com/oath/oath/internal/text"
)

func manifestOf(dir string) ([]byte, error) {
	fsys, err := folder(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := claim.Manifest(fsys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return manifest, nil
}

func (a *app) surfaceVerb() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:     "surface DIR",
		Short:   "Print the digest of the files that an implementer was given (SPEC §13.3)",
		Example: "  oath-conform surface export\n  oath-conform surface export --manifest | sha256sum",
		Args:    takes(1),
		RunE: func(_ *cobra.Command, args []string) error {
			manifest, err := manifestOf(args[0])
			if err != nil {
				return err
			}
			if list && !a.json {
				// These are the bytes that are hashed, so they go out as they are.
				return writeExact(manifest)
			}
			digest := claim.Digest(manifest)
			return a.report(map[string]string{"surface_digest": digest, "manifest": string(manifest)}, digest+"\n")
		},
	}
	cmd.Flags().BoolVar(&list, "manifest", false, "print the manifest that the digest is taken over")
	return cmd
}

// writeExact prints data unchanged, except on a terminal.
func writeExact(data []byte) error {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		data = []byte(text.SafeLines(string(data)))
	}
	_, err := os.Stdout.Write(data)
	return err
}

func (a *app) claimVerb() *cobra.Command {
	var surface string
	cmd := &cobra.Command{
		Use:     "claim FILE",
		Short:   "Check an implementability claim, and print it in its scoped form (SPEC §13)",
		Example: "  oath-conform claim round-1.json --surface export",
		Args:    takes(1),
		RunE: func(_ *cobra.Command, args []string) error {
			record, err := text.ReadFile(args[0])
			if err != nil {
				return err
			}
			c, err := claim.Parse(record)
			if err != nil {
				return err
			}
			if surface != "" {
				manifest, err := manifestOf(surface)
				if err != nil {
					return err
				}
				if err := c.Covers(manifest); err != nil {
					return err
				}
			}
			checked := checkedClaim{c, c.Sentence(), surface != ""}
			return a.report(checked, checked.text())
		},
	}
	cmd.Flags().StringVar(&surface, "surface", "", "recompute the surface digest from this `folder`")
	return cmd
}

type checkedClaim struct {
	*claim.Claim
	Sentence   string `json:"sentence"`
	Recomputed bool   `json:"surface_recomputed"`
}

func (c checkedClaim) text() string {
	out := c.Sentence + "\n"
	field := func(label string, values ...string) {
		for _, v := range values {
			out += fmt.Sprintf("  %-16s %s\n", label, text.Safe(v))
		}
	}
	digest := c.SurfaceDigest + " (as recorded; --surface DIR recomputes it)"
	if c.Recomputed {
		digest = c.SurfaceDigest + " (recomputed)"
	}
	field("verdict", string(c.Verdict))
	field("source", c.Source)
	field("surface", digest)
	field("reproducibility", string(c.Reproducibility))
	field("inferred", c.Inferred...)
	field("contamination", c.Contamination...)
	if c.Statement != "" {
		field("statement", c.Statement)
	}
	return out
}
