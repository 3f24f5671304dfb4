package program

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// A built executable is the runtime, the bundle, the bundle's length as eight
// big-endian bytes, and this mark.
const (
	mark         = "oath-program/1\n"
	trailerBytes = 8 + len(mark)
)

// Build writes an executable that runs the root of b. runtime is an executable
// that starts by calling [Attached] on itself, as the oath command does.
func Build(w io.Writer, runtime io.Reader, b *bundle.Bundle) error {
	var payload bytes.Buffer
	err := b.Write(&payload)
	if err != nil {
		return err
	}
	trailer := append(binary.BigEndian.AppendUint64(nil, uint64(payload.Len())), mark...)
	_, err = io.Copy(w, io.MultiReader(runtime, &payload, bytes.NewReader(trailer)))
	return err
}

// Attached returns the program that [Build] put in an executable of the given
// size, or nil if it has none. The program passes the gate again.
func Attached(executable io.ReaderAt, size int64) (*Program, error) {
	var trailer [trailerBytes]byte
	end := size - int64(len(trailer))
	_, err := executable.ReadAt(trailer[:], end)
	if err != nil || string(trailer[8:]) != mark {
		return nil, nil
	}
	length := int64(min(binary.BigEndian.Uint64(trailer[:]), uint64(end)))
	b, err := bundle.Read(io.NewSectionReader(executable, end-length, length))
	if err != nil {
		return nil, err
	}
	defs := o1.NewMemory(nil)
	for _, m := range b.Members {
		err := types.Check(defs, m.Def)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		defs.SetDef(m.ID, m.Def)
	}
	return Load(defs, b.Root().ID)
}
