package render

import (
	"github.com/oath/oath/internal/app/sarif"
	"github.com/oath/oath/internal/junit"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/project"
)

// TestJUnit returns a suite for each file of a project, with a case for each property,
// lemma and mistake. A property that is only tested counts as skipped.
func TestJUnit(r *project.Result) (string, error) {
	var suites []junit.Suite
	files, items := byFile(r)
	for _, file := range files {
		suite := junit.Suite{Name: text.Safe(file)}
		for _, it := range items[file] {
			c := junit.Case{Name: text.Safe(it.name), Class: suite.Name, File: suite.Name, Line: it.Line}
			message := &junit.Message{Summary: text.Safe(it.summary), Text: it.String()}
			if it.standing.fails() {
				c.Failure = message
			} else if it.standing != proven {
				c.Skipped = message
			}
			suite.Cases = append(suite.Cases, c)
		}
		suites = append(suites, suite)
	}
	xml, err := junit.XML(suites)
	return string(xml), err
}

// TestSARIF returns what fails in a project, for code review.
func TestSARIF(r *project.Result) (string, error) {
	log := sarif.Log{Tool: "oath test", Rules: []sarif.Rule{
		{ID: string(mistaken), Summary: "The source has a mistake.", Help: "Mend it as the message says."},
		{ID: string(skipped), Summary: "A definition could not be tested.", Help: "Mend the mistake in the definition that it needs."},
		{ID: string(refuted), Summary: "A property or lemma is false.", Help: "Mend the code, or the claim. The counterexample pastes into source."},
		{ID: string(unproven), Summary: "A property or lemma has no proof.", Help: "Run `oath test` and commit certs/. If it stays open, guide its proof in a .proof file."},
		{ID: string(aborted), Summary: "The solver gave no answer.", Help: "Run `oath solver status`, and then test again."},
	}}
	for _, it := range itemsOf(r) {
		if it.standing.fails() {
			log.Results = append(log.Results, sarif.Result{
				Rule: string(it.standing), Subject: it.name, Message: it.name + ": " + it.summary + "\n" + it.detail,
				File: it.File, Line: it.Line, Column: it.Col,
			})
		}
	}
	return log.JSON()
}
