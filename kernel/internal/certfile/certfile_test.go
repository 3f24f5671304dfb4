package certfile

import (
	"testing"

	"github.com/oath/oath/smt/theorem"
)

func FuzzCertFile(f *testing.F) {
	sound, _ := New(&theorem.Certificate{Format: theorem.Format, Name: "é f.ünïcode-that-is-long-enough-for-a-second-line"})
	f.Add(sound.FileName, sound.Content())
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		got, err := Parse(name, content)
		if err != nil {
			if name == sound.FileName && string(content) == string(sound.Content()) {
				t.Fatal(err)
			}
			return
		}
		again, err := Parse(name, got.Content())
		if err != nil || again.Digest != got.Digest {
			t.Errorf("%q does not read back: %v", got.Content(), err)
		}
	})
}
