package bundle

import (
	"archive/tar"
	"encoding/json"
	"io"
	"slices"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/theorem"
)

// The files of a bundle.
const (
	objectDir  = "objects/"
	objectExt  = ".bin"
	namingFile = "naming.json"
	rootFile   = "root.json"
)

func objectFile(id o1.ID) string { return objectDir + id.String() + objectExt }

// naming is one value of naming.json.
type naming struct {
	Name string `json:"name"`
	o1.Naming
	Claim string `json:"claimed_guarantee"`

	// The rest are ours, and other kernels ignore them.
	Superseded   bool                   `json:"superseded,omitempty"`
	Certificates []*theorem.Certificate `json:"certificates,omitempty"`
	Witnesses    []Witness              `json:"witnesses,omitempty"`
}

// root is root.json.
type root struct {
	Root   o1.ID  `json:"root"`
	Name   string `json:"name"`
	Kernel string `json:"kernel"`
}

// Write writes b. The bytes depend on nothing else, not even the time.
func (b *Bundle) Write(w io.Writer) error {
	archive := tar.NewWriter(w)
	add := func(name string, content []byte, err error) error {
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
		}
		if err == nil {
			_, err = archive.Write(content)
		}
		return err
	}
	namings := map[o1.ID]naming{}
	for _, m := range slices.SortedFunc(slices.Values(b.Members), func(a, b Member) int { return a.ID.Compare(b.ID) }) {
		namings[m.ID] = naming{Name: m.Name, Naming: m.Naming, Claim: m.Claim, Superseded: m.Superseded, Certificates: m.Certificates, Witnesses: m.Witnesses}
		content, err := o1.Encode(m.Def)
		if err := add(objectFile(m.ID), content, err); err != nil {
			return err
		}
	}
	content, err := json.MarshalIndent(namings, "", "  ")
	if err := add(namingFile, content, err); err != nil {
		return err
	}
	content, err = json.MarshalIndent(root{Root: b.Root().ID, Name: b.Root().Name, Kernel: journal.KernelVersion}, "", "  ")
	if err := add(rootFile, content, err); err != nil {
		return err
	}
	return archive.Close()
}
