package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/o1/syntax"
)

// A role is what a form is to its parent, where its own head does not say.
type role int

const (
	plain   role = iota
	arm          // (pattern body) or (condition value)
	binding      // (name Type value), or the [brackets] around several
)

// A style says how a form is spread over lines.
type style struct {
	lead   int  // how many items share the first line
	indent int  // the column of the others
	pairs  bool // two items to a line
	fill   bool // as many items to a line as fit
}

// form writes f, which closers closing brackets will follow on its last line.
func (p *printer) form(f *syntax.Form, r role, closers int) {
	if isToken(f) || p.depth == maxDepth || p.fits(f, lineWidth-p.col-min(closers, lineWidth/8)) {
		p.flat(f)
		return
	}
	p.depth++
	p.items(f, p.style(f, r), func(item *syntax.Form, i int) {
		if i < len(f.Items)-1 {
			p.form(item, roleOf(f, r, i), 0)
		} else {
			p.form(item, roleOf(f, r, i), closers+1)
		}
	})
	p.depth--
}

func isToken(f *syntax.Form) bool { return f.Kind == syntax.Atom || f.Kind == syntax.String }

func (p *printer) flat(f *syntax.Form) {
	if isToken(f) {
		p.token(f.Start, f.End)
		return
	}
	p.items(f, style{lead: len(f.Items)}, func(item *syntax.Form, _ int) { p.flat(item) })
}

// items writes the brackets of f, and the space around each item.
func (p *printer) items(f *syntax.Form, s style, write func(item *syntax.Form, i int)) {
	p.token(f.Start, f.Start+1)
	for i, item := range f.Items {
		sameLine := i < s.lead || s.pairs && i%2 == 1 || s.fill && p.fits(item, lineWidth-p.col-2)
		switch {
		case !sameLine || p.commentBefore(item.Start):
			p.newLine(item.Start, s.indent)
		case i > 0:
			p.write(" ")
		}
		write(item, i)
	}
	if p.commentBefore(f.End) {
		p.newLine(f.End-1, s.indent)
	}
	p.token(f.End-1, f.End)
}

func roleOf(parent *syntax.Form, r role, i int) role {
	switch {
	case parent.Head() == "match" && i >= 2, parent.Head() == "cond" && i >= 1:
		return arm
	case parent.Head() == "let" && i == 1, r == binding && parent.Kind == syntax.Brack:
		return binding
	}
	return plain
}

// fits reports whether f belongs on one line, and can be in the given room.
func (p *printer) fits(f *syntax.Form, room int) bool {
	return !p.commentBefore(f.End) && p.roomAfter(f, room) >= 0
}

// roomAfter subtracts the width of f on one line, and stops once the room is
// used up.
func (p *printer) roomAfter(f *syntax.Form, room int) int {
	if isToken(f) {
		s := p.file.Source(f.Span)
		if len(s) > utf8.UTFMax*room || strings.Contains(s, "\n") {
			return -1
		}
		return room - utf8.RuneCountInString(s)
	}
	if alwaysTall(f) {
		return -1
	}
	room -= 1 + max(1, len(f.Items)) // the brackets and the spaces
	for i := 0; i < len(f.Items) && room >= 0; i++ {
		room = p.roomAfter(f.Items[i], room)
	}
	return room
}

// alwaysTall picks the forms that read better on several lines even when short.
func alwaysTall(f *syntax.Form) bool {
	switch f.Head() {
	case "defn":
		return len(f.Items) > 6 || len(f.Items) == 6 && len(f.Items[3].Items) > 0
	case "match", "cond":
		return len(f.Items) > 3
	case "lemma":
		return len(f.Items) > 5
	}
	return false
}

// style is called with the printer at the opening bracket of f.
func (p *printer) style(f *syntax.Form, r role) style {
	body := p.col + 2
	switch head := f.Head(); {
	case f.Kind == syntax.Brace:
		return style{lead: 1, indent: p.col + 1, pairs: true}
	case f.Kind == syntax.Brack:
		return style{lead: 1, indent: p.col + 1, fill: r != binding}
	case r == arm:
		return style{lead: 1, indent: body}
	case r == binding:
		return style{lead: 2, indent: body}
	case head == "defn":
		return p.headerStyle(f, 5)
	case head == "lemma":
		return p.headerStyle(f, 4)
	case head == "cond":
		return style{lead: 1, indent: body}
	case head == "with":
		return style{lead: 2, indent: body, pairs: true}
	case head == "data" || head == "prop" || head == "proof":
		return style{lead: 3, indent: body}
	case head == "let" && f.Items[len(f.Items)-1].Head() == "let":
		return style{lead: 2, indent: p.col} // a run of lets does not drift right
	case slices.Contains([]string{"fn", "let", "match", "type", "terminates", "tested", "witness", "have"}, head):
		return style{lead: 2, indent: body}
	case head == "":
		return style{lead: 1, indent: p.col + 1}
	}
	return p.callStyle(f)
}

// headerStyle keeps as many of the first n items on the first line as fit there.
func (p *printer) headerStyle(f *syntax.Form, n int) style {
	s := style{lead: 3, indent: p.col + 2}
	room := lineWidth - p.col
	for i, item := range f.Items[:min(n, len(f.Items))] {
		room = p.roomAfter(item, room-1)
		if room < 0 {
			break
		}
		s.lead = max(s.lead, i+1)
	}
	return s
}

// callStyle lines the arguments up after a short head, and indents them under
// a long one.
func (p *printer) callStyle(f *syntax.Form) style {
	const shortHead = 8
	hasTypeArgs := len(f.Items) > 1 && f.Items[1].Kind == syntax.Brack
	s := style{lead: 1, indent: p.col + 2}
	s.fill = !slices.ContainsFunc(f.Items, func(item *syntax.Form) bool { return len(item.Items) > 0 })
	switch width := utf8.RuneCountInString(f.Head()); {
	case hasTypeArgs:
		s.lead = 2
	case width <= shortHead && s.indent+width <= maxIndent:
		s.lead, s.indent = 2, s.indent+width
	}
	return s
}
