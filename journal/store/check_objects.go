package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
)

// checkObjects checks every object that is stored or referred to, and then
// its metadata. Dependencies come first, as a repair needs their verdicts.
func (c *checker) checkObjects() error {
	ids, err := c.Objects()
	if err != nil {
		return err
	}
	c.report.Objects = len(ids)
	metas, err := c.ReadDir(metaDir)
	if err != nil {
		return err
	}
	ids = slices.AppendSeq(append(ids, idsOf(metas, ".json")...), maps.Keys(c.past.namesOf))
	for i := range c.names.len() {
		// A name that is bound to what was never put is a problem of its own.
		if n := c.past.names[string(c.names.name(i))]; n == nil {
			ids = append(ids, c.names.id(i))
		}
	}
	seen, used := map[o1.ID]bool{}, map[o1.ID]bool{}
	var broken []o1.ID
	var visit func(id o1.ID)
	visit = func(id o1.ID) {
		if seen[id] || c.ctx.Err() != nil {
			return
		}
		seen[id] = true
		if obj, err := c.object(id); err == nil {
			for _, dep := range o1.Deps(obj.def) {
				used[dep] = true
				visit(dep)
			}
		}
		if def, err := c.Def(id); err == nil {
			c.checkMeta(id, def)
		} else {
			broken = append(broken, id)
		}
	}
	for _, id := range sortedIDs(ids) {
		visit(id)
	}
	for _, id := range broken {
		c.reportObject(id, used[id] || c.needed(id))
	}
	return c.ctx.Err()
}

// reportObject reports an object that cannot be loaded. Nothing derives its
// bytes, so the only remedy is to clear away one that nothing needs.
func (c *checker) reportObject(id o1.ID, needed bool) {
	rel := objectFile(id)
	_, err := c.Def(id)
	damage, damaged := errors.AsType[*DamageError](err)
	switch {
	case damaged && damage.Path != c.store.path(rel):
		return // the fault is in a dependency, which has its own report
	case errors.Is(err, o1.ErrNotFound):
		err, damaged = errMissing, true
	}
	if needed || !damaged {
		c.problem(rel, "%v", causeOf(err)).Advice = fmt.Sprintf("put this version of %s again, or copy the file from another store", c.label(id))
		return
	}
	if c.has(rel) {
		c.discard(c.problem(rel, "%v, and nothing refers to it", causeOf(err)), "")
	}
	for _, rel := range []string{metaFile(id), evidenceFile(id)} {
		if c.has(rel) && (rel == metaFile(id) || damage != nil) {
			c.discard(c.problem(rel, "it is about no object that can be loaded"), "")
		}
	}
}

func (c *checker) checkMeta(id o1.ID, def o1.Def) {
	m, err := c.Meta(id)
	switch {
	case errors.Is(err, o1.ErrNotFound):
		err = errMissing
	case err == nil:
		err = c.misfit(m, id, def)
	case !isDamage(err):
		c.problem(metaFile(id), "%v", err)
		return
	}
	if err == nil {
		if _, ok := def.(*o1.Data); ok && len(m.CtorNames) == 0 {
			c.note("the constructors of %s have no names until its source is put again", c.label(id))
		}
		return
	}
	rebuilt, lost := c.salvageMeta(id, def)
	p := c.problem(metaFile(id), "%v", causeOf(err))
	p.Remedy, p.Lost = "rebuild the metadata of "+c.label(id), lost
	p.fix = func() error {
		if _, ok := def.(*o1.Func); ok && c.judge.Verdicts != nil {
			if err := c.judge.Verdicts(c.ctx, id, rebuilt); err != nil {
				p.Lost += fmt.Sprintf("; its verdicts, since %v", err)
			}
		}
		raw, err := encodeMeta(rebuilt)
		err = errors.Join(err, c.ctx.Err())
		if err != nil {
			return err
		}
		return c.store.writeFile(metaFile(id), raw)
	}
}

// misfit says why m cannot be the metadata of def. Whether its verdicts are
// true is for an audit to find out.
func (c *checker) misfit(m *o1.Meta, id o1.ID, def o1.Def) error {
	if !c.isAbout(m, id) {
		return fmt.Errorf("it is that of %s, and the journal knows this object as %s", m.Name, c.label(id))
	}
	for _, name := range m.AllNames() {
		if !namingFits(m.Naming(name), def) {
			return fmt.Errorf("the names that it has for the parts of %s are too many or too few", name)
		}
	}
	props := shapeOf(def).props
	proven := slices.Compact(slices.Sorted(slices.Values(m.ProvenProps)))
	switch {
	case len(proven) > 0 && (proven[0] < 0 || proven[len(proven)-1] >= props):
		return fmt.Errorf("it records proofs of the properties %v, and there are %d", proven, props)
	case m.Guarantee.Level == o1.Proven && len(proven) < props:
		return fmt.Errorf("its level is proven, with proofs of %d properties out of %d", len(proven), props)
	case m.Guarantee.Level != o1.Asserted && props == 0:
		return fmt.Errorf("its level is %s, and there are no properties", m.Guarantee.Level)
	case m.MutantsKilled < 0 || m.MutantsKilled > m.MutantsTotal:
		return fmt.Errorf("it has %d mutants killed out of %d", m.MutantsKilled, m.MutantsTotal)
	}
	return nil
}

// isAbout tells an object's metadata from another's, where a journal that
// verifies can.
func (c *checker) isAbout(m *o1.Meta, id o1.ID) bool {
	known := c.past.namesOf[id]
	return c.past.suspect || len(known) == 0 || slices.ContainsFunc(m.AllNames(), func(name string) bool { return slices.Contains(known, name) })
}

// A shape counts the parts of a definition that metadata names.
type shape struct{ typeVars, ctors, props int }

func shapeOf(def o1.Def) shape {
	if f, ok := def.(*o1.Func); ok {
		return shape{typeVars: f.TypeVars, props: len(f.Props)}
	}
	d := def.(*o1.Data)
	return shape{typeVars: d.TypeVars, ctors: len(d.Ctors)}
}

// namingFits allows a list to be absent, as it is after a repair.
func namingFits(n o1.Naming, def o1.Def) bool {
	fits := func(names []string, count int) bool { return len(names) == 0 || len(names) == count }
	s := shapeOf(def)
	return fits(n.TypeVars, s.typeVars) && fits(n.Ctors, s.ctors) && fits(n.Props, s.props)
}

// salvageMeta returns metadata with no verdicts, and with such names as the
// journal and the whole members of a damaged file still give. Proofs are never
// salvaged: a file that is wrong anywhere is no ground for one.
func (c *checker) salvageMeta(id o1.ID, def o1.Def) (m *o1.Meta, lost string) {
	raw, _ := c.read(metaFile(id))
	old := leadingMembers(raw)
	if !c.isAbout(old, id) {
		old = new(o1.Meta)
	}
	names := c.past.namesOf[id]
	if len(names) == 0 {
		names = append(c.names.namesOf([]o1.ID{id})[id], old.Name)
	}
	m = &o1.Meta{Guarantee: o1.Guarantee{Level: o1.Asserted}, Author: old.Author, SpecAuthor: old.SpecAuthor, BodyAuthor: old.BodyAuthor}
	named, s := true, shapeOf(def)
	for _, name := range names {
		var n o1.Naming
		if slices.Contains(old.AllNames(), name) && namingFits(old.Naming(name), def) {
			n = old.Naming(name)
		}
		if name != "" {
			m.Rename(name, n)
			named = named && s == shape{len(n.TypeVars), len(n.Ctors), len(n.Props)}
		}
	}
	switch {
	case s.ctors == 0 && !named:
		lost = "any proofs, mutation score, waivers and hints (prove and mutate it again), and the names of its parts (put its source again)"
	case s.ctors == 0:
		lost = "any proofs, mutation score, waivers and hints (prove and mutate it again)"
	case !named:
		lost = "the names of its constructors (put its source again)"
	}
	return m, lost
}

// leadingMembers reads the members of a JSON object up to the first that is
// cut short or ill-formed.
func leadingMembers(raw []byte) *o1.Meta {
	members := map[string]json.RawMessage{}
	dec := json.NewDecoder(bytes.NewReader(raw))
	for _, err := dec.Token(); err == nil; {
		var key json.Token
		var value json.RawMessage
		key, err = dec.Token()
		if err == nil {
			err = dec.Decode(&value)
			if err == nil {
				members[fmt.Sprint(key)] = value
			}
		}
	}
	m := new(o1.Meta)
	whole, _ := json.Marshal(members)
	json.Unmarshal(whole, m) // a member of the wrong type is left out
	return m
}
