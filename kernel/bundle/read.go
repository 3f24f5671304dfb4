package bundle

import (
	"archive/tar"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/theorem"
)

// Read reads a bundle and checks that it is whole: each object is canonical and
// has its hash, the objects are exactly the root's cone, and each has a name that
// source could have given it. The objects are not typechecked. Nothing is
// unpacked to disk. Whatever is wrong is an [*Error].
func Read(r io.Reader) (*Bundle, error) {
	c := contents{defs: o1.NewMemory(nil), files: map[string]bool{}}
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return c.bundle()
		} else if err != nil {
			return nil, &Error{Err: fmt.Errorf("it is not a whole tar archive: %w", err)}
		}
		if err := c.add(header, archive); err != nil {
			return nil, &Error{Member: header.Name, Err: err}
		}
	}
}

// contents is what has been read of an archive.
type contents struct {
	files   map[string]bool
	size    int64
	objects []o1.ID
	defs    *o1.Memory
	namings map[o1.ID]naming
	root    root
}

// headerBytes is what a tar spends on a member besides its content.
const headerBytes = 512

func (c *contents) add(header *tar.Header, r io.Reader) error {
	digits, inDir := strings.CutPrefix(header.Name, objectDir)
	digits, hasExt := strings.CutSuffix(digits, objectExt)
	id, err := o1.ParseID(digits)
	isObject := inDir && hasExt && err == nil

	repeated := c.files[header.Name]
	c.files[header.Name] = true
	switch {
	case repeated:
		return errors.New("it stands twice")
	case header.Name == objectDir && header.Typeflag == tar.TypeDir:
		return nil // as the tar command writes it
	case !isObject && header.Name != namingFile && header.Name != rootFile:
		return fmt.Errorf("a bundle holds only %s<hash>%s, %s and %s", objectDir, objectExt, namingFile, rootFile)
	case header.Typeflag != tar.TypeReg:
		return errors.New("it is not a plain file")
	case header.Size > o1.MaxObjectBytes:
		return &o1.LimitError{What: "its size", Max: o1.MaxObjectBytes, Unit: "bytes"}
	}
	c.size += headerBytes + header.Size
	if c.size > MaxBytes {
		return &o1.LimitError{What: "the bundle", Max: MaxBytes, Unit: "bytes"}
	}
	content, err := io.ReadAll(r)
	switch {
	case err != nil:
		return err
	case !isObject && !utf8.Valid(content): // encoding/json would change a name, and say nothing
		return errors.New("it is not valid UTF-8")
	case header.Name == namingFile:
		return json.Unmarshal(content, &c.namings)
	case header.Name == rootFile:
		return json.Unmarshal(content, &c.root)
	case sha256.Sum256(content) != id:
		return errors.New("its bytes do not have that hash")
	}
	def, err := o1.Decode(content)
	c.defs.SetDef(id, def)
	c.objects = append(c.objects, id)
	return err
}

func (c *contents) bundle() (*Bundle, error) {
	for _, file := range []string{rootFile, namingFile} {
		if !c.files[file] {
			return nil, &Error{Member: file, Err: errors.New("it is missing")}
		}
	}
	cone, err := o1.Cone(c.defs, c.root.Root)
	if err != nil {
		return nil, &Error{Err: fmt.Errorf("an object is missing: %w", err)}
	}
	b, needed := &Bundle{}, o1.RefSet{}
	for _, id := range cone {
		needed[id] = true
		n := c.namings[id]
		if id == c.root.Root {
			n.Name = cmp.Or(c.root.Name, n.Name)
		}
		m := Member{ID: id, Name: n.Name, Naming: n.Naming, Superseded: n.Superseded, Claim: n.Claim, Witnesses: n.Witnesses}
		m.Certificates = slices.DeleteFunc(n.Certificates, func(c *theorem.Certificate) bool { return c == nil })
		m.Def, _ = c.defs.Def(id) // Cone has found it
		if err := m.CheckNames(); err != nil {
			return nil, &Error{Member: namingFile, Err: fmt.Errorf("#%s: %w", id.Short(), err)}
		}
		b.Members = append(b.Members, m)
	}
	// Otherwise a sender could bind any name in a store that asked for one.
	if i := slices.IndexFunc(c.objects, func(id o1.ID) bool { return !needed[id] }); i >= 0 {
		return nil, &Error{Member: objectFile(c.objects[i]), Err: errors.New("the root does not depend on it")}
	}
	return b, nil
}

// CheckNames requires a vocabulary that fits m's definition.
func (m Member) CheckNames() error {
	n := m.Naming
	for _, name := range slices.Concat([]string{m.Name}, n.TypeVars, n.Ctors, n.Props, n.Params) {
		if !syntax.IsSymbol(name) {
			return fmt.Errorf("%.80q is not a name", name)
		}
	}
	var fits bool
	switch def := m.Def.(type) {
	case *o1.Data:
		fits = len(n.TypeVars) == def.TypeVars && len(n.Ctors) == len(def.Ctors) && len(n.Props)+len(n.Params) == 0
	case *o1.Func:
		params, _ := o1.Params(def.Body)
		fits = len(n.TypeVars) == def.TypeVars && len(n.Props) == len(def.Props) && len(n.Params) <= len(params) && len(n.Ctors) == 0
	}
	if !fits {
		return errors.New("it has another number of names than the object has parts")
	}
	return nil
}
