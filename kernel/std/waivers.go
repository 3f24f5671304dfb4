package std

import "github.com/oath/oath/o1"

// Waivers returns the mutants of the named function (SPEC §6.3) that no
// property can kill, because they compute the same as it does.
func Waivers(name string) (waivers []o1.Waiver) {
	for _, m := range equivalent[name] {
		waivers = append(waivers, o1.Waiver{Hash: m.hash, Desc: m.change, Reason: m.reason, By: "std"})
	}
	return waivers
}

var equivalent = map[string][]struct{ hash, change, reason string }{
	"abs": {
		{"1e846fd7509f4c306502c1cc680ffde2b2313236aaba098aa1fc5d161e6e4e9c", "< → <=", "0 is its own negation"},
		{"b35d9b648937c842f3a9184fb1569f233c18636c5f348576199a2196c43991bb", "literal 0 → 1", "0 is its own negation"},
	},
	"base64-encode": {
		{"932fa0d9f866bef6b18626788a876734d28e6ca1577cb262f618b1e84bd0813c", "literal 0 → 1", "the bits of that byte are no part of the digit"},
		{"4270b617101909af71ff9931af28c8549c53815c9aba522c9cc1ff002e6d091e", "literal 0 → -1", "the bits of that byte are no part of the digit"},
		{"6dc52478080e1ac0e0adbf54c8eae8af18dd489e579bfc900ab21d84d9868f8e", "literal 0 → 1", "the bits of that byte are no part of the digit"},
		{"7257b5a9e14e22f4d39fbe5b1a2758d42ef1473750cda7d25576a1c98f6bb70e", "literal 0 → 1", "the bits of that byte are no part of the digit"},
		{"0ccdea2a4c25fd6a5e57ac9e6a8567fc98d398b5d99f220f8893e92344239ad7", "literal 0 → 1", "the bits of that byte are no part of the digit"},
		{"274d0ad1ab8fc8fab2d78a0ec17967a50c5b82ead0222e325630109e096bc378", "literal 0 → -1", "the bits of that byte are no part of the digit"},
	},
	"clamp": {
		{"701e7a12ea28fec3667d2e837d7815045f605548967f4864c09477726b77069a", "swapped call arguments", "min and max are symmetric"},
		{"b8c0263119838d7854919e9f72a8bff902b029fe0e46135e430bafac6f677682", "swapped call arguments", "min and max are symmetric"},
	},
	"div-euclid": {
		{"8a5a9908bdd2335c138954ca43b8885051c81e2cf51523883c8179fe4d13f18d", "< → <=", "both branches agree where d is 0 or -1"},
		{"8b7d6e01302aeb86f5f1959d1b42be7ea4f548e9ef6fa3694ee3c7ac33675dca", "literal 0 → 1", "both branches agree where d is 0 or -1"},
		{"e1a9bea2308dcbf53c217a388c8021be6bb48b19fbe36625fb93283b90345eb8", "literal 0 → -1", "both branches agree where d is 0 or -1"},
	},
	"div-round": {
		{"75714f9dd53ba60073b42544bad9f7e35b747485737f9e9a7f1f71a23b7a0959", "swapped call arguments", "either quotient is negative when the signs differ"},
		{"839d2bfff1dc1d3971d4003012283c75e1c43e9ba6cf976c82a3b53235f7845a", "< → <=", "a half has taken the other branch"},
	},
	"gcd": {
		{"95302c64a7b3a2048f29b281c3cfe2243bbf8184ed779329e1ac1ecec6e9cd86", "swapped call arguments", "it is symmetric"},
	},
	"is-sorted": {
		{"3fd00a89e46ae65e3ef7200ef4f04cc86c79530cc01768c84638318b5056cfc3", "< → <=", "equal integers are in order either way"},
	},
	"is-space": {
		{"f41c2ecc1afa71f9372c3b78fa2399e59edb95065639b658e40951c20632173a", "< → <=", "neither 127 nor 128 is a space"},
		{"ce86fc3ff26841e9245e4d60346a6337e7f9188f85ea921dc6ddba81d8aa3ce3", "literal 128 → 129", "neither 127 nor 128 is a space"},
		{"62ebc7dce54c539f8d758cc3b37e17398af597a15c71ce309e99396ede6cf2c3", "literal 128 → 127", "neither 127 nor 128 is a space"},
	},
	"max": {
		{"cf0c19ed808e73f107c47bd78b9499e7e0ffdbdf81b2ec6b546b443c71da7017", "<= → <", "where the two are equal, either is the result"},
	},
	"min": {
		{"9e43649f843be1b11172c479bfc51ecbc9e2f52b35037ba4b66d4f7f0c944d25", "<= → <", "where the two are equal, either is the result"},
	},
	"mod-floor": {
		{"b499a11fb88d3d20959d3ab148060e4b1bc19b80acab628a19810adcda086ce5", "< → <=", "d is not 0 there, and -1 leaves no remainder"},
		{"d0be4bc4b3ad53e903c7f2f64ceb4e2a4052c14acf95a0f687e7673d422def02", "literal 0 → 1", "d is not 0 there, and -1 leaves no remainder"},
		{"c2b4027b2d7f536852ae228b2fc40cea2b015f9a133071e7868734f0a0daa176", "literal 0 → -1", "d is not 0 there, and -1 leaves no remainder"},
	},
	"round": {
		{"be7b2531e9c03ea18dd5a4d14576884f7ceb4076c26de74bc0f4d5f43616ce47", "< → <=", "both branches give 0 for 0"},
	},
	"sort": {
		{"8a7c1dec79c5ab463b504672b56da8ab3cff1514f2c126aaee63e25d23925573", "< → <=", "equal integers cannot be told apart"},
	},
	"str-split": {
		{"5fcfb27311c8f37bd3b3d9ba2a144897a4d7d65aa2844802c76d981bec206df7", "literal 0 → -1", "either skips nothing"},
	},
}
