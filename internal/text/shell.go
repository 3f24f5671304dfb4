package text

import "strings"

// ShellWord returns s as one word of a POSIX shell, for a command that a report
// invites the user to paste. A name such as a->b or $(x) must stay a name.
func ShellWord(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+./@:,"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
