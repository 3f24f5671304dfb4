package z3

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

// PinRelease makes archive, as NAME.zip, this platform's release for one test.
func PinRelease(t *testing.T, name string, archive []byte) {
	real := releases
	t.Cleanup(func() { releases = real })
	releases = map[string]release{platform: {name, fmt.Sprintf("%x", sha256.Sum256(archive))}}
}
