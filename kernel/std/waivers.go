package std

import "github.com/oath/oath/o1"

// Waivers returns the mutants of the named function (SPEC §6.3) that no
// property can kill, because they compute the same as it does.
func Waivers(name string) []o1.Waiver {
	waiver := func(hash, desc, reason string) o1.Waiver {
		return o1.Waiver{Hash: hash, Desc: desc, Reason: reason, By: "std"}
	}
	switch name {
	case "min":
		return []o1.Waiver{waiver("9e43649f843be1b11172c479bfc51ecbc9e2f52b35037ba4b66d4f7f0c944d25", "<= → <", "where the two are equal, either is the result")}
	case "max":
		return []o1.Waiver{waiver("cf0c19ed808e73f107c47bd78b9499e7e0ffdbdf81b2ec6b546b443c71da7017", "<= → <", "where the two are equal, either is the result")}
	case "abs":
		return []o1.Waiver{
			waiver("1e846fd7509f4c306502c1cc680ffde2b2313236aaba098aa1fc5d161e6e4e9c", "< → <=", "0 is its own negation"),
			waiver("b35d9b648937c842f3a9184fb1569f233c18636c5f348576199a2196c43991bb", "literal 0 → 1", "0 is its own negation"),
		}
	}
	return nil
}
