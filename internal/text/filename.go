package text

import (
	"fmt"
	"strings"
)

// EscapePath percent-encodes whatever in a name would leave a folder or steer a
// terminal. Distinct names stay distinct.
func EscapePath(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c == '/' || c == '\\' || c == '%' || c < ' ' || c == 0x7f {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// FileName is [EscapePath] for a name that may be a whole filename. It also
// encodes a leading dot, so the file is neither a folder nor a hidden one that
// some program reads its settings from.
func FileName(name string) string {
	if rest, ok := strings.CutPrefix(name, "."); ok {
		return "%2E" + EscapePath(rest)
	}
	return EscapePath(name)
}
