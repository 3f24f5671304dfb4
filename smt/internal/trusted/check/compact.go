package check

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A node or a fact that holds only small numbers is stored as one string, such
// as "call f5 1 2": its form, each number that is set after a letter, then its
// operands. Any other is stored as an object, and any may be read from one.

// MarshalJSON implements [json.Marshaler].
func (n Node) MarshalJSON() ([]byte, error) {
	type object Node
	if n.Text != nil || !n.ID.IsZero() {
		return json.Marshal(object(n))
	}
	return words(n.Form, "fcnb", []int64{int64(n.Of), int64(n.Ctor), n.N, int64(n.Body)}, n.Args)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Node) UnmarshalJSON(data []byte) error {
	type object Node
	if data[0] != '"' {
		return json.Unmarshal(data, (*object)(n))
	}
	form, v, args, err := readWords(data, "fcnb")
	*n = Node{Form: form, Of: int(v[0]), Ctor: int(v[1]), N: v[2], Body: int(v[3]), Args: args}
	return err
}

// MarshalJSON implements [json.Marshaler].
func (f WireFact) MarshalJSON() ([]byte, error) {
	type object WireFact
	if f.Rule == Known {
		return json.Marshal(object(f))
	}
	return words(string(f.Rule), "ts", []int64{int64(f.Term), int64(f.Step)}, f.Args)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *WireFact) UnmarshalJSON(data []byte) error {
	type object WireFact
	if data[0] != '"' {
		return json.Unmarshal(data, (*object)(f))
	}
	rule, v, args, err := readWords(data, "ts")
	*f = WireFact{Rule: Rule(rule), Term: int(v[0]), Step: int(v[1]), Args: args}
	return err
}

func words(head, letters string, values []int64, args []int) ([]byte, error) {
	text := []byte(head)
	for i, v := range values {
		if v != 0 {
			text = fmt.Appendf(text, " %c%d", letters[i], v)
		}
	}
	for _, a := range args {
		text = fmt.Append(text, " ", a)
	}
	return json.Marshal(string(text))
}

func readWords(data []byte, letters string) (head string, values []int64, args []int, err error) {
	var text string
	err = json.Unmarshal(data, &text)
	head, text, _ = strings.Cut(text, " ")
	values = make([]int64, len(letters))
	for word := range strings.FieldsSeq(text) {
		if i := strings.IndexByte(letters, word[0]); i >= 0 {
			values[i], err = strconv.ParseInt(word[1:], 10, 64)
		} else {
			args = append(args, 0)
			args[len(args)-1], err = strconv.Atoi(word)
		}
		if err != nil {
			break
		}
	}
	return head, values, args, err
}
