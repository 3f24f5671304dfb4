// Dist makes the packages of a release, for `make dist`: one archive for each
// platform with both commands, their shell completions, the manual and the licence,
// and a file of checksums. It runs in the repository's top folder.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	out := flag.String("o", "dist", "the `folder` to write")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64", "what to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*out, strings.Fields(*platforms)); err != nil {
		log.Fatal("error: ", err)
	}
}

func release(out string, platforms []string) error {
	scratch, err := os.MkdirTemp("", "oath-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	common := filepath.Join(scratch, "common")
	if err := errors.Join(os.MkdirAll(out, 0o755), writeCommon(common)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := pack(filepath.Join(scratch, platform), common, platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// writeCommon fills dir with the files that every platform gets.
func writeCommon(dir string) error {
	write := func(name string, content []byte, err error) error {
		path := filepath.Join(dir, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o644)
	}
	// Both patterns are well formed.
	pages, _ := filepath.Glob("docs/*.md")
	pictures, _ := filepath.Glob("docs/*.png")
	for _, name := range slices.Concat([]string{"LICENSE.txt", "README.md"}, pages, pictures) {
		content, err := os.ReadFile(name)
		if err := write(name, content, err); err != nil {
			return err
		}
	}
	for shell, file := range map[string]string{"bash": "%s.bash", "zsh": "_%s", "fish": "%s.fish", "powershell": "%s.ps1"} {
		for _, command := range []string{"oath", "oath-conform"} {
			script, err := goCommand(nil, "run", "./cmd/"+command, "completion", shell)
			if err := write("completions/"+fmt.Sprintf(file, command), script, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// pack builds one platform's package in dir, and returns its archive.
func pack(dir, common, platform string) (name string, archive []byte, err error) {
	goos, goarch, _ := strings.Cut(platform, "/")
	name = "oath-" + goos + "-" + goarch
	top := filepath.Join(dir, name)
	if err := os.CopyFS(top, os.DirFS(common)); err != nil {
		return "", nil, err
	}
	env := []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0"}
	if _, err := goCommand(env, "build", "-trimpath", "-ldflags=-s -w", "-o", top, "./cmd/..."); err != nil {
		return "", nil, err
	}
	if goos == "windows" {
		archive, err = zipOf(os.DirFS(dir))
		return name + ".zip", archive, err
	}
	archive, err = tarballOf(os.DirFS(dir))
	return name + ".tar.gz", archive, err
}

func zipOf(files fs.FS) ([]byte, error) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	err := errors.Join(w.AddFS(files), w.Close())
	return b.Bytes(), err
}

func tarballOf(files fs.FS) ([]byte, error) {
	var b bytes.Buffer
	compressed := gzip.NewWriter(&b)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return b.Bytes(), err
}

func goCommand(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	return cmd.Output()
}
