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
package explore
