package project

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/oath/oath/kernel/internal/certfile"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

// keep writes the certificate of t, which may be nil, after those of its lemmas.
func (r *run) keep(t *theorem.Theorem) {
	if t != nil {
		r.keepClaim(t.Key(), r.kept)
	}
}

// keepClaim makes sure that the project has a certificate for a claim and for each of
// its lemmas. kept gets the file of each, or nil where it needs none.
func (r *run) keepClaim(key theorem.Key, kept map[theorem.Key]*certfile.File) {
	if _, seen := kept[key]; seen {
		return
	}
	kept[key] = nil
	f, err := r.fileFor(key)
	if f == nil {
		r.writeErr = cmp.Or(r.writeErr, err)
		return
	}
	kept[key] = f
	for _, lemma := range f.Needs() {
		r.keepClaim(lemma, kept)
	}
	if r.ReadOnly || r.files[f.FileName] != nil {
		return
	}
	if err := r.certs.write(f); err != nil {
		r.writeErr = cmp.Or(r.writeErr, fmt.Errorf("a proof was not kept: %w", err))
		return
	}
	r.files[f.FileName], r.written[f.FileName] = f, true
}

// fileFor returns the file that is to prove a claim, under a name that the claim has
// now. It returns none if the claim has no proof, or has that of a library.
func (r *run) fileFor(key theorem.Key) (*certfile.File, error) {
	var c theorem.Certificate
	switch t, files := r.ledger.Lookup(key), r.certs.byClaim[key]; {
	case t != nil:
		c = *t.Certificate()
	case len(files) == 0:
		return nil, nil
	case slices.Contains(r.names[key], files[0].Name):
		return files[0], nil
	default:
		c = *files[0].Certificate
	}
	own := r.names[key] != nil && len(r.certs.byClaim[key]) > 0 // as in the standard library's own folder
	if !own && slices.ContainsFunc(r.libraryCerts(key), func(other *theorem.Certificate) bool { return reflect.DeepEqual(other, &c) }) {
		return nil, nil
	}
	if names := r.names[key]; len(names) > 0 && !slices.Contains(names, c.Name) {
		c.Name = names[0]
	}
	return certfile.New(&c)
}

// tidy brings certs/ up to date, and names the files there that prove nothing. Only a
// run that has seen all of the project to its end can tell which are unused.
func (r *run) tidy(finished bool) {
	kept := map[theorem.Key]*certfile.File{}
	unproven := map[string]bool{}
	for _, c := range r.claims {
		if c.Proven() {
			r.keepClaim(c.key, kept)
		}
		unproven[c.fullName()] = unproven[c.fullName()] || !c.OK() && !c.Vacuous
	}
	for _, o := range r.result.Guidance {
		if o.Verdict == smt.Proven && o.Kind != guide.Proof {
			r.keepClaim(o.Key, kept)
		}
		unproven[o.Name] = unproven[o.Name] || o.Verdict != smt.Proven && o.Kind != guide.Tested
	}
	r.kept = kept

	sawAll := finished && r.whole && r.Only == nil && len(r.Errors)+len(r.guide.Errors) == 0 && r.writeErr == nil
	var unused []string
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		f := r.files[name]
		_, named := unproven[f.Name]
		switch used := kept[f.Claim] != nil && kept[f.Claim].FileName == name; {
		case used:
		case r.rejected[f.Claim] != nil && !r.written[name]:
			r.certs.warn(name, "proves nothing: "+r.rejected[f.Claim].Error())
			unused = append(unused, name)
		case unproven[f.Name] && !r.written[name]: // it may serve again once the body is mended
		case sawAll && !named && r.names[f.Claim] == nil && !r.written[name]:
			r.certs.warn(name, "proves nothing: no property here has its claim or its name")
			fallthrough
		default:
			unused = append(unused, name)
		}
	}
	if sawAll && !r.ReadOnly {
		r.remove(append(unused, slices.DeleteFunc(r.certs.damaged, func(name string) bool { return r.written[name] })...))
	}
	r.result.Written = len(r.written)
}

func (r *run) remove(names []string) {
	for _, name := range names {
		removed, err := r.certs.remove(name)
		r.writeErr = cmp.Or(r.writeErr, err)
		if removed && !r.written[name] {
			r.result.Removed++
		}
		delete(r.written, name)
		delete(r.files, name)
	}
}
