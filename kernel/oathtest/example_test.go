package oathtest_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/oath/oath/kernel/oathtest"
	"github.com/oath/oath/kernel/project"
)

func Midpoint(low, high int32) int32 { return (low + high) / 2 }

// printer stands for a *testing.T.
type printer struct{}

func (printer) Helper()                           {}
func (printer) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }

// Errorf leaves out the name of your package, which starts the message.
func (printer) Errorf(format string, args ...any) {
	_, message, _ := strings.Cut(fmt.Sprintf(format, args...), ".")
	fmt.Print(message)
}

func Example() {
	p := project.LoadSources(project.Source{Path: "search.oath", Text: []byte(
		`(defn midpoint [] [(low Int) (high Int)] Int (/ (+ low high) 2))`)})
	oathtest.New(p.Nominal).Agrees(printer{}, "midpoint", Midpoint, oathtest.Where("(and (<= 0 low) (<= low high))"))
	// Output:
	// Midpoint(1, 2147483647)
	//   Go:   -1073741824
	//   Oath: 1073741824
}
