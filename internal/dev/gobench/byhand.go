package main

// This file does the work of each workload as a Go programmer would, with no
// check for overflow. It borrows the generated types, so both get one input.

import (
	"slices"
	"strings"

	"gobench/compiled"
)

func arithmetic(limit int64) (sum int64) {
	const modulus = 1000000007
	for n := int64(1); n < limit; n++ {
		var steps int64
		for x := n; x > 1; steps++ {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
		}
		power := int64(1)
		for base := n; steps > 0; base, steps = base*base%modulus, steps/2 {
			if steps%2 == 1 {
				power = power * base % modulus
			}
		}
		sum += power
	}
	return sum
}

func summarise(entries []compiled.Entry, until int64) (s compiled.Statement) {
	for i := range entries {
		e := &entries[i]
		if e.Pending || e.Day > until {
			continue
		}
		switch e.Kind {
		case compiled.Deposit:
			s.Balance += e.Cents
		case compiled.Fee:
			s.Fees += e.Cents
			fallthrough
		default:
			s.Balance -= e.Cents
		}
		s.Lowest = min(s.Lowest, s.Balance)
		if s.Balance < 0 {
			s.Overdrawn++
		}
	}
	return s
}

// An instruction is a plain struct, as it would be by hand.
type instruction struct {
	op byte
	n  int64
}

func run(program []instruction) (int64, bool) {
	var stack []int64
	for _, in := range program {
		switch top := len(stack) - 1; {
		case in.op == 'p':
			stack = append(stack, in.n)
		case in.op == 'd' && top >= 0:
			stack = append(stack, stack[top])
		case top < 1:
			return 0, false
		case in.op == '+':
			stack[top-1] += stack[top]
			stack = stack[:top]
		case in.op == '-':
			stack[top-1] -= stack[top]
			stack = stack[:top]
		default:
			stack[top-1], stack[top] = stack[top], stack[top-1]
		}
	}
	if len(stack) == 0 {
		return 0, false
	}
	return stack[len(stack)-1], true
}

func sorted(xs []int64) []int64 {
	xs = slices.Clone(xs)
	slices.Sort(xs)
	return xs
}

func permitted(routes []compiled.Route, request *compiled.Request) bool {
	hasRole := func(role string) bool { return slices.Contains(request.Roles, role) }
	for i := range routes {
		r := &routes[i]
		if (r.Method == "*" || r.Method == request.Method) && strings.HasPrefix(request.Path, r.Prefix) && slices.ContainsFunc(r.Roles, hasRole) {
			return r.Allow
		}
	}
	return false
}

const hexDigits = "0123456789ABCDEF"

func unhex(c byte) (byte, bool) {
	switch {
	case '0' <= c && c <= '9':
		return c - '0', true
	case 'A' <= c && c <= 'F':
		return c - 'A' + 10, true
	}
	return 0, false
}

func recode(s string) (string, bool) {
	plain := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' {
			if i+2 >= len(s) {
				return "", false
			}
			hi, ok1 := unhex(s[i+1])
			lo, ok2 := unhex(s[i+2])
			if !ok1 || !ok2 {
				return "", false
			}
			c, i = hi<<4|lo, i+2
		}
		plain = append(plain, c)
	}
	var b strings.Builder
	b.Grow(len(s))
	for _, c := range plain {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c > 127 {
			b.WriteByte(c)
		} else {
			b.Write([]byte{'%', hexDigits[c>>4], hexDigits[c&15]})
		}
	}
	return b.String(), true
}

func distance(s, t string) int64 {
	target := []rune(t)
	row := make([]int64, len(target)+1)
	for j := range row {
		row[j] = int64(j)
	}
	for _, c := range s {
		diagonal := row[0]
		row[0]++
		for j, d := range target {
			if c != d {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(row[j]+1, row[j+1]+1, diagonal)
		}
	}
	return row[len(target)]
}

// A node is of a left-leaning red-black tree, which is updated in place.
type node struct {
	left, right *node
	key         int64
	red         bool
}

func (n *node) isRed() bool { return n != nil && n.red }

func (n *node) insert(key int64) *node {
	switch {
	case n == nil:
		return &node{key: key, red: true}
	case key < n.key:
		n.left = n.left.insert(key)
	case key > n.key:
		n.right = n.right.insert(key)
	}
	if top := n.right; top.isRed() && !n.left.isRed() {
		n.right, top.left, top.red, n.red = top.left, n, n.red, true
		n = top
	}
	if top := n.left; top.isRed() && top.left.isRed() {
		n.left, top.right, top.red, n.red = top.right, n, n.red, true
		n = top
	}
	if n.left.isRed() && n.right.isRed() {
		n.red, n.left.red, n.right.red = true, false, false
	}
	return n
}

func common(keys, probes []int64) (found int64) {
	var root *node
	for _, key := range keys {
		root = root.insert(key)
		root.red = false
	}
	for _, key := range probes {
		n := root
		for n != nil && n.key != key {
			if key < n.key {
				n = n.left
			} else {
				n = n.right
			}
		}
		if n != nil {
			found++
		}
	}
	return found
}

func foldConstants(e compiled.Expr) compiled.Expr {
	switch e := e.(type) {
	case *compiled.Add:
		a, b := foldConstants(e.F1), foldConstants(e.F2)
		if x, y, ok := numbers(a, b); ok {
			return &compiled.Num{Value: x + y}
		}
		return &compiled.Add{F1: a, F2: b}
	case *compiled.Mul:
		a, b := foldConstants(e.F1), foldConstants(e.F2)
		if x, y, ok := numbers(a, b); ok {
			return &compiled.Num{Value: x * y % 1009}
		}
		return &compiled.Mul{F1: a, F2: b}
	case *compiled.IfPositive:
		c := foldConstants(e.F1)
		if n, ok := c.(*compiled.Num); ok && n.Value > 0 {
			return foldConstants(e.F2)
		} else if ok {
			return foldConstants(e.F3)
		}
		return &compiled.IfPositive{F1: c, F2: foldConstants(e.F2), F3: foldConstants(e.F3)}
	}
	return e
}

func numbers(a, b compiled.Expr) (x, y int64, ok bool) {
	m, ok1 := a.(*compiled.Num)
	n, ok2 := b.(*compiled.Num)
	if !ok1 || !ok2 {
		return 0, 0, false
	}
	return m.Value, n.Value, true
}

type scope []compiled.Pair[string, int64]

func (s scope) evaluate(e compiled.Expr) (int64, bool) {
	switch e := e.(type) {
	case *compiled.Num:
		return e.Value, true
	case *compiled.Var:
		for _, binding := range s {
			if binding.First == e.Value {
				return binding.Second, true
			}
		}
	case *compiled.Add:
		x, ok1 := s.evaluate(e.F1)
		y, ok2 := s.evaluate(e.F2)
		return x + y, ok1 && ok2
	case *compiled.Mul:
		x, ok1 := s.evaluate(e.F1)
		y, ok2 := s.evaluate(e.F2)
		return x * y % 1009, ok1 && ok2
	case *compiled.IfPositive:
		if n, ok := s.evaluate(e.F1); ok && n > 0 {
			return s.evaluate(e.F2)
		} else if ok {
			return s.evaluate(e.F3)
		}
	}
	return 0, false
}
