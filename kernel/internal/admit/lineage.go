package admit

import (
	"cmp"
	"errors"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

// traceLineage says who wrote the properties and who the body. A part that is the
// same as in the name's present definition stays its earlier author's, and any
// other is the submitter's.
func (a *Attempt) traceLineage() error {
	author := a.By.Author
	a.Meta.Author, a.Meta.SpecAuthor, a.Meta.BodyAuthor = author, author, author
	if a.Bound.IsZero() {
		return nil
	}
	earlier, metaErr := a.Tx.Meta(a.Bound)
	def, defErr := a.Tx.Def(a.Bound)
	if err := cmp.Or(metaErr, defErr); errors.As(err, new(*store.DamageError)) {
		return nil // a new version is the way out of that, and shares nothing with it
	} else if err != nil {
		return err
	}
	if samePart(specOf, def, a.Def) {
		a.Meta.SpecAuthor = cmp.Or(earlier.SpecAuthor, earlier.Author, author)
	}
	if samePart(bodyOf, def, a.Def) {
		a.Meta.BodyAuthor = cmp.Or(earlier.BodyAuthor, earlier.Author, author)
	}
	return nil
}

// samePart compares a part of two definitions by its canonical bytes.
func samePart(part func(o1.Def) o1.Def, x, y o1.Def) bool {
	xID, xErr := o1.Hash(part(x))
	yID, yErr := o1.Hash(part(y))
	return xErr == nil && yErr == nil && xID == yID
}

// specOf returns a stand-in that holds only def's properties.
func specOf(def o1.Def) o1.Def {
	spec := &o1.Func{Type: o1.BoolType, Body: &o1.Bool{}}
	if f, ok := def.(*o1.Func); ok {
		spec.Props = f.Props
	}
	return spec
}

// bodyOf returns a stand-in that holds only def's body or constructors.
func bodyOf(def o1.Def) o1.Def {
	if f, ok := def.(*o1.Func); ok {
		return &o1.Func{Type: o1.BoolType, Body: f.Body}
	}
	return def
}
