package law

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// maxWords bounds a query, each word of which is compared with every name.
const maxWords = 64

// FindWords returns the definitions that have some of a query's words in their names,
// or in those of their laws, constructors, parameters or types. A word counts for
// most in the definition's own name.
func FindWords(snap *store.Snapshot, query string) ([]Hit, error) {
	asked := wordsOf(query)
	slices.Sort(asked)
	asked = slices.Compact(asked)
	if len(asked) == 0 {
		return nil, errors.New("give some words to look for")
	} else if len(asked) > maxWords {
		return nil, &o1.LimitError{What: "the query", Max: maxWords, Unit: "words"}
	}
	return search(snap, func(def *syntax.Definition) (*Hit, error) {
		own, others, hit := wordsOf(def.Name), mentions(snap, def), new(Hit)
		var elsewhere []string
		for _, word := range asked {
			weight, name := weigh(word, own, others)
			hit.rank -= weight
			if name != "" && !slices.Contains(elsewhere, name) {
				elsewhere = append(elsewhere, name)
			}
		}
		if hit.rank == 0 {
			return nil, nil
		}
		hit.rank = hit.rank*100 + min(len(own), 99) // among equals, the name with the least else in it
		if elsewhere != nil {
			hit.Why = "it has " + strings.Join(elsewhere, ", ")
		}
		return hit, nil
	})
}

// mentions returns the names that a definition has besides its own, the most telling first.
func mentions(env o1.Env, def *syntax.Definition) []string {
	names := slices.Concat(def.Naming.Props, def.Naming.Ctors, def.Naming.Params)
	if f, ok := def.Def.(*o1.Func); ok {
		datatypes := o1.RefSet{}
		datatypes.AddTypes(f.Type)
		for _, id := range datatypes.Sorted() {
			names = append(names, o1.Label(env, id))
		}
	}
	return names
}

// weigh says how well a definition answers one word, and by which of its other names.
func weigh(word string, own, others []string) (weight int, by string) {
	isAkin := func(other string) bool { return akin(word, other) }
	switch {
	case slices.Contains(own, word):
		return 5, ""
	case slices.ContainsFunc(own, isAkin):
		return 4, ""
	case len(word) < minStem: // such as "a" and "of"
		return 0, ""
	}
	for _, name := range others {
		if slices.ContainsFunc(wordsOf(name), isAkin) {
			return 2, name
		}
	}
	return 0, ""
}

// minStem is the shortest word that is taken for the start of another.
const minStem = 3

// akin reports whether two words are one, or one begins the other, as with sort and
// sorted, or parse and parsing.
func akin(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) > minStem+1 {
		a = strings.TrimSuffix(a, "e")
	}
	return a == b || len(a) >= minStem && strings.HasPrefix(b, a)
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\p{Lm}\pM\pN]+|\p{Lu}+`)
})

// wordsOf splits text at punctuation and before capitals, and gives it in lower case.
func wordsOf(text string) []string {
	words := wordPattern().FindAllString(text, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}
