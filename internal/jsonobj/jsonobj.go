// Package jsonobj reads a JSON object whose keys decide something. Unlike
// decoding into a struct, it neither folds the case of a key nor lets a second
// use of one quietly replace the first.
package jsonobj

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Members returns the members of the one object in data.
func Members(data []byte) (map[string]json.RawMessage, error) {
	var whole json.RawMessage
	if err := json.Unmarshal(data, &whole); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at := max(syntax.Offset-1, 0)
			// The decoder names one byte, which is a third of a curly quote.
			if r, size := utf8.DecodeRune(data[at:]); size > 1 {
				err = fmt.Errorf("%#U stands outside a string; JSON takes only straight quotes and plain spaces", r)
			}
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:at], []byte("\n")), err)
		}
		return nil, err
	}
	d := json.NewDecoder(bytes.NewReader(whole))
	if open, _ := d.Token(); open != json.Delim('{') {
		return nil, errors.New("want a JSON object")
	}
	members := map[string]json.RawMessage{}
	for d.More() {
		token, _ := d.Token()
		key, _ := token.(string)
		if _, seen := members[key]; seen {
			return nil, fmt.Errorf("the key %.80q appears twice", key)
		}
		var value json.RawMessage
		if err := d.Decode(&value); err != nil {
			return nil, err
		}
		members[key] = value
	}
	return members, nil
}
