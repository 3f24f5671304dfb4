package project

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/oath/oath/kernel/internal/certfile"
)

// Root guesses which project a file belongs to, since a project has no manifest.
// It is the nearest folder above the file with certificates or bundles. Failing
// that, it is the outermost of the folders above it that all hold source. The
// search goes no higher than one of the given folders. A file that no project
// would include is its own root.
func Root(file string, ceilings ...string) string {
	if !isText(file) || isIgnored(filepath.Base(file)) {
		return file
	}
	root := filepath.Dir(file)
	for dir, unbroken := root, true; ; dir = filepath.Dir(dir) {
		if holds(filepath.Join(dir, depsDir), endsIn(bundleExt)) || holds(filepath.Join(dir, certsDir), certfile.IsName) {
			return dir
		}
		unbroken = unbroken && (dir == root || holds(dir, endsIn(sourceExt)))
		if unbroken {
			root = dir
		}
		if slices.Contains(ceilings, dir) || isIgnored(filepath.Base(dir)) || dir == filepath.Dir(dir) {
			return root
		}
	}
}

// holds reports whether a folder has a file whose name fits.
func holds(dir string, fits func(name string) bool) bool {
	entries, _ := os.ReadDir(dir) // what cannot be read is no project
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return fits(entry.Name()) && !isIgnored(entry.Name())
	})
}

func endsIn(ext string) func(string) bool {
	return func(name string) bool { return filepath.Ext(name) == ext }
}
