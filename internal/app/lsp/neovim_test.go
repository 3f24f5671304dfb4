package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
)

func TestNeovim(t *testing.T) {
	nvim, scripts := testenv.Program(t, "nvim"), filepath.Join(testenv.Root(t), "editors", "neovim")
	z3test.Solver(t)
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{
		"plan.oath": "(data Plan [] (Free) (Paid Int))\n(defn base [] [] Int 0)\n",
		"fee.oath": strings.ReplaceAll(`(defn fee [] [(plan Plan)] Int
  (match plan ((Free) 0))
  (prop not-negative [(plan Plan)] (>= (fee plan) (* (str-len "😀é漢") bse))))
`, "\n", "\r\n"),
	})
	env := []string{"PATH=" + testenv.Commands(t) + string(os.PathListSeparator) + os.Getenv("PATH"), "XDG_CACHE_HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir()}
	out := testenv.Run(t, dir, env, nvim, "--headless", "-n", "-i", "NONE", "-u", filepath.Join(scripts, "oath.lua"), "-l", filepath.Join(scripts, "session.lua"))
	if !strings.Contains(out, "the session went as it should") {
		t.Error(out)
	}
}
