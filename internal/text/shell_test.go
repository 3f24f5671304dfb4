package text_test

import (
	"testing"

	"github.com/oath/oath/internal/text"
)

func TestShellWord(t *testing.T) {
	for s, want := range map[string]string{
		"team/is-sorted": "team/is-sorted", "": "''", "a->b": "'a->b'", "$HOME": "'$HOME'", "it's": `'it'\''s'`,
	} {
		if got := text.ShellWord(s); got != want {
			t.Errorf("ShellWord(%q) = %s, want %s", s, got, want)
		}
	}
}
