package z3

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/oath/oath/internal/web"
	"github.com/oath/oath/smt"
)

const (
	releaseURL = "https://github.com/Z3Prover/z3/releases/download/z3-" + smt.PinnedVersion
	maxArchive = 256 << 20
)

// A release is one platform's archive, NAME.zip, which holds NAME/bin/z3.
type release struct{ name, sha256 string }

// releases is keyed by GOOS/GOARCH. Those for Linux need the glibc that they name.
var releases = map[string]release{
	"linux/amd64":   {"z3-4.16.0-x64-glibc-2.39", "7288c49a5bd6dbafd7b0b0d1f65956b91672da24b08f09242919af159be3418e"},
	"linux/arm64":   {"z3-4.16.0-arm64-glibc-2.38", "87fcd963d3eecb0f12cf1c3ef0ad74e84a3a7bd3caed5d94445645ef94ae6274"},
	"darwin/amd64":  {"z3-4.16.0-x64-osx-15.7.3", "d95519c4f3ed9393bb5f996e514c8f177bb148989bdfc32e95587f0307c4e7b0"},
	"darwin/arm64":  {"z3-4.16.0-arm64-osx-15.7.3", "41828fa07d5cb77bfaee326e8e6dac074f26329c09c633f9e66012bb917cf8ae"},
	"windows/amd64": {"z3-4.16.0-x64-win", "de4d813e47202394a093547dbdb5699ee076529aa853463e007539775cd7e836"},
	"windows/arm64": {"z3-4.16.0-arm64-win", "f98dd099a69ae9784a13eec76eeced12aa733f4f30389b5ddc724c4c21747e94"},
}

const platform = runtime.GOOS + "/" + runtime.GOARCH

// unpackRelease downloads this platform's archive, and puts its Z3 in dir.
func unpackRelease(ctx context.Context, dir string, log io.Writer) error {
	r, ok := releases[platform]
	if !ok {
		return errors.New("there is none for " + platform)
	}
	mirror := os.Getenv("OATH_Z3_MIRROR")
	if mirror == "off" {
		return errors.New("OATH_Z3_MIRROR is off")
	}
	folder, err := url.Parse(cmp.Or(mirror, releaseURL))
	if err != nil || folder.Host == "" {
		return errors.New("OATH_Z3_MIRROR is not a URL") // which is not shown, as it may hold a password
	}
	address := folder.JoinPath(r.name + ".zip")
	fmt.Fprintln(log, "downloading", address.Redacted())
	archive, err := r.download(ctx, address.String())
	if err != nil {
		return err
	}
	return r.unpack(archive, programIn(dir))
}

// download returns the archive only if it has the pinned digest.
func (r release) download(ctx context.Context, address string) (*zip.Reader, error) {
	body, err := web.Get(ctx, address)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxArchive))
	if err != nil {
		return nil, err
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != r.sha256 {
		return nil, fmt.Errorf("%s.zip has the SHA-256 %s, not the pinned %s", r.name, got, r.sha256)
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

// unpack writes the program, and beside it the libraries that it needs on Windows.
func (r release) unpack(archive *zip.Reader, program string) error {
	libraries, err := fs.Glob(archive, r.name+"/bin/*.dll")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(program), 0o755); err != nil {
		return err
	}
	for _, name := range append(libraries, r.name+"/bin/"+filepath.Base(program)) {
		content, err := fs.ReadFile(archive, name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(filepath.Dir(program), path.Base(name)), content, 0o755); err != nil {
			return err
		}
	}
	return nil
}
