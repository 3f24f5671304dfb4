package testenv

import (
	"os/exec"
	"testing"
)

// Commands builds oath and oath-conform, and returns the folder that has them.
func Commands(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Run(t, Root(t), nil, "go", "build", "-o", dir, "./cmd/...")
	return dir
}

// Run runs a program in dir, with env added to the environment, and returns what
// it printed on both streams. The program must exit 0.
func Run(t testing.TB, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}
