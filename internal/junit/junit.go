// Package junit writes results as the JUnit XML that CI services read.
package junit

import (
	"encoding/xml"
	"fmt"
)

// A Suite is a named group of cases.
type Suite struct {
	Name  string
	Cases []Case
}

// A Case passes unless it has a Failure or is Skipped.
type Case struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	File    string   `xml:"file,attr,omitempty"`
	Line    int      `xml:"line,attr,omitempty"`
	Failure *Message `xml:"failure"`
	Skipped *Message `xml:"skipped"`
}

// A Message is one line, and any text that goes with it.
type Message struct {
	Summary string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// XML returns the suites as a file's content.
func XML(suites []Suite) ([]byte, error) {
	type counted struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Skipped  int    `xml:"skipped,attr"`
		Cases    []Case `xml:"testcase"`
	}
	var all struct {
		XMLName xml.Name  `xml:"testsuites"`
		Suites  []counted `xml:"testsuite"`
	}
	for _, s := range suites {
		suite := counted{Name: s.Name, Tests: len(s.Cases), Cases: s.Cases}
		for _, c := range s.Cases {
			if c.Failure != nil {
				suite.Failures++
			} else if c.Skipped != nil {
				suite.Skipped++
			}
		}
		all.Suites = append(all.Suites, suite)
	}
	body, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}
