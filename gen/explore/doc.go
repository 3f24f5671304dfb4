// Package explore is a second, stronger search for counterexamples beside the
// cases of SPEC §4. Nothing in it is normative.
//
// [Search] runs one property on inputs that it draws from the program's own
// literals, from extreme numbers and real text, and from long lists and deep
// trees. It keeps each input that does something new, and changes those: at
// random, by putting in what the program compared them with, and by solving for
// the point where a comparison turns. Now and then it grows one input until fuel
// or depth runs out. Where a guard stops most cases, it steers them past it. The
// same seed gives the same result.
//
// [Shrink] makes a failing input as simple as it can, and [Describe] shows it
// as its author would write it. [Guard] says when a property's claim is tested
// at all, [Premises] how often each of its conditions was met, and [Unreached]
// which branches of a body no case took.
//
// An input is one closed term for each binder. Every failure that this package
// returns has been confirmed on those terms by the plain evaluator. Running out
// of fuel, depth or a limit is no failure.
//
// # Guards
//
// A guard is the G of (if G C true), (if G true C), (or (not G) C) or a function with
// such a body, or a match with an arm that is true; also nested, or under let or and.
// In (if G true false) the condition is the claim. The search aims for two cases in
// five to meet the guard with five elements or more in each list or tree. It builds
// one binder from the parts of another, calls functions that return a binder's type,
// and repairs the comparison that failed.
//
// # Limits
//
// Work is counted in fuel, and cheap cases save up for costly ones. If even the
// smallest inputs are costly, the search ends early and says how many it ran. It is
// weak on conditions with no gradient, such as a remainder by a large prime.
//
// Shrinking keeps the way in which an input fails. It gets the fuel of ten test
// cases, and up to 75 in a search, and says when that cut it short. An input that ran
// out of fuel or depth, or has over 65,536 parts, is not shrunk.
package explore
