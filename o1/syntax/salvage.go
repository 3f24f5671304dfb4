package syntax

import (
	"errors"
	"slices"
)

// Salvage is [Parse] for an author who wants every mistake at once. If the file
// cannot be read as a whole, it is read again in pieces, each from one line that
// starts like a top-level form, such as "(defn ", to the next.
//
// A piece that cannot be read adds a form to the file, with as much as was read
// of it, and damaged holds that form's error. The error returned is for a file
// that is not text, or is past a limit.
func Salvage(name string, raw []byte) (f *File, damaged map[*Form]*Error, err error) {
	f, err = Parse(name, raw)
	if e, ok := errors.AsType[*Error](err); !ok || e.Err != nil {
		return f, nil, err
	}
	f, _ = decode(name, raw) // Parse got past this
	damaged = map[*Form]*Error{}
	for start := int32(0); int(start) < len(f.Text); {
		end := f.nextDefinition(start)
		r := reader{File: f, text: f.Text[:end], pos: start}
		if err := r.forms(); err != nil {
			form := r.abandon()
			damaged[form] = unreadable(err)
			err.Name = form.Name()
		}
		f.Forms, start = append(f.Forms, r.items...), end
	}
	return f, damaged, nil
}

// abandon closes what is open, and returns the top-level form at fault, which
// it leaves as the last item.
func (r *reader) abandon() *Form {
	for _, o := range slices.Backward(r.open) {
		o.form.Items, o.form.End = slices.Clone(r.items[o.first:]), r.pos
		r.items = append(r.items[:o.first], o.form)
	}
	if len(r.open) == 0 {
		// After a bracket too many, the rest of a definition stands outside it.
		for i, f := range slices.Backward(r.items) {
			if f.Defines() != nil {
				r.items = r.items[:i+1]
				return f
			}
		}
		r.items = append(r.items[:0], &Form{Span: Span{r.pos, r.pos}})
	}
	return r.items[len(r.items)-1]
}
