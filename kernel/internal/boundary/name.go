package boundary

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// initialisms are the words that Go writes in capitals.
var initialisms = map[string]bool{
	"acl": true, "api": true, "ascii": true, "csv": true, "dns": true, "html": true, "http": true,
	"https": true, "id": true, "ip": true, "json": true, "sql": true, "tcp": true, "tls": true,
	"ttl": true, "udp": true, "uri": true, "url": true, "utf8": true, "uuid": true, "xml": true,
}

// GoName returns the exported Go identifier for an Oath name: parse-row is
// ParseRow, user-id is UserID, empty? is Empty and int->str is IntToStr. One
// that would not start with a capital gains an X. Two names may have one
// spelling.
func GoName(name string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(name, "->", "-to-"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	var b strings.Builder
	for _, word := range words {
		if initialisms[word] {
			word = strings.ToUpper(word)
		}
		first, size := utf8.DecodeRuneInString(word)
		b.WriteRune(unicode.ToUpper(first))
		b.WriteString(word[size:])
	}
	if first, _ := utf8.DecodeRuneInString(b.String()); !unicode.IsUpper(first) {
		return "X" + b.String()
	}
	return b.String()
}
