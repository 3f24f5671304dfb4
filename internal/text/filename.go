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
