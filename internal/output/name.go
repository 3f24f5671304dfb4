package output

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/oath/oath/internal/text"
)

// maxStem leaves room for a digest and an extension in the 255 bytes of a file name.
const maxStem = 200

// Name returns the stem of a file that is named after a definition. It stays in
// its folder and is not hidden. No two names share a stem, even on a disk that
// ignores case or normalises accents: where that could happen, or the name is too
// long, it ends in ~ and a digest of the name.
func Name(name string) string {
	stem := text.EscapePath(name)
	if rest, hidden := strings.CutPrefix(stem, "."); hidden {
		stem = "%2E" + rest
	}
	distinct := norm.NFC.String(cases.Fold().String(name)) == name && !strings.Contains(name, "~")
	// Windows has names that are no files, such as con and a:b, and drops a final dot.
	if distinct && len(stem) <= maxStem && filepath.IsLocal(stem) && !strings.HasSuffix(stem, ".") {
		return stem
	}
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStem)], "")
	return fmt.Sprintf("%s~%.6x", strings.ReplaceAll(stem, ":", "%3A"), sha256.Sum256([]byte(name)))
}
