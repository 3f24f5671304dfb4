package verb

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "put", Usage: "FILE... | DIR", Group: Write, Page: "store", Effect: Writes, Store: AnyStore,
		Summary: "Typecheck, test, store and journal the definitions in source files",
		Doc: `Put takes each definition in turn, and stops at the first that is rejected.
A FILE of - is standard input. Every attempt is journaled. With a key, put signs
each entry, and a statement for each name that it binds.

A DIR is a project. It goes in with the parts of the standard library and deps/
that it uses, which take only free names, and its certificates are replayed. A file
NAME.proof beside NAME.oath is followed, and what it proves is kept.

It exits 1 on a rejection or an error, 3 if a name was blocked, and 2 if a
property has a counterexample.`,
		Example: "oath put --author alice list.oath sort.oath",
		Tool:    "Typecheck, test, store and journal each definition in source text, and bind its name. It stops at the first that is rejected. Read each line of the report: REJECTED, FALSIFIED (with a counterexample) and BLOCKED are results, not errors. Putting a name again moves it; the old version stays.",
		Run:     Runs(put),
	}, &Verb{
		Name: "init", Group: Write, Page: "store", Effect: Writes, Store: AnyStore,
		Summary: "Make a store with the standard library",
		Doc: `Init puts List, Option, Result, Pair, Str, maps and sets, with functions for
sorting, text, encodings and arithmetic. It never moves a name that the store already has.`,
		Example: "oath init\noath init --store ~/oath",
		Tool:    "Add the standard library: List, Option, Result, Pair, Str, maps, sets, sorting, text, encodings and arithmetic. String and list literals need it. It never moves a name that is already bound.",
		Run:     Runs(initStore),
	})
}

var errUnsignedRequest = errors.New("a signed statement is taken only in an HTTP request that its own key has signed")

func put(c *Call, in struct {
	sources
	Submits
	Context   string `value:"hash" help:"the context-hash of the specifications that the source was written against"`
	Envelope  string `arg:"tool" help:"in a signed HTTP request only: the publication statement, as plain text"`
	Signature string `arg:"tool" help:"the statement's signature, in hex"`
}) Result {
	by, err := in.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	by.Context = in.Context
	if in.isProject() {
		return putProject(c, in.sources, by)
	}
	sources, err := in.read(c)
	if err != nil {
		return Fail(err)
	}
	if in.Envelope != "" || in.Signature != "" {
		if by.Principal == "" {
			return Fail(errUnsignedRequest)
		}
		by.Statement = &envelope.Signed{Octets: []byte(in.Envelope), Signature: in.Signature}
	}
	proofs, err := c.proofsBeside(in.Files)
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Put(c.Context, kernel.PutRequest{Sources: sources, Proofs: proofs, Submitter: by})
	for _, mistake := range result.Guidance.Errors {
		err = errors.Join(err, mistake)
	}
	r := putResult(result, err)
	r.Advice += render.Outcomes(result.Guidance.Outcomes)
	for _, o := range result.Guidance.Outcomes {
		r.Exit.raiseForOutcome(o)
	}
	return r
}

// proofsBeside reads NAME.proof for each NAME.oath that has one.
func (c *Call) proofsBeside(files []string) ([]kernel.Source, error) {
	var proofs []string
	for _, file := range files {
		proof := strings.TrimSuffix(file, ".oath") + ".proof"
		if _, err := os.Stat(proof); !errors.Is(err, fs.ErrNotExist) && file != "-" && !slices.Contains(proofs, proof) {
			proofs = append(proofs, proof)
		}
	}
	if proofs == nil {
		return nil, nil
	}
	return c.Terminal.sources(proofs...)
}

func putResult(result *kernel.PutResult, err error) Result {
	r := Result{Value: result.Reports, Text: render.Put(result.Reports), Advice: render.PutAdvice(result), Err: err}
	r.Structured = wire.Put{Reports: result.Reports, Warnings: result.Warnings}
	r.Exit.raiseForPuts(result.Reports...)
	return r
}

func initStore(c *Call, in Submits) Result {
	by, err := in.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Init(c.Context, by)
	if err != nil {
		return Fail(err)
	}
	r := Result{Value: result, Text: render.Init(result)}
	r.Exit.raiseForPuts(result.Put...)
	return r
}
