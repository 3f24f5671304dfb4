// Package syntax turns source text into definitions, and definitions into the
// text of reports (SPEC §1.4).
//
// [Parse] reads a file into forms. [Elaborate] turns one top-level form into a
// [Definition] that has passed the gate, resolving names in an [o1.Env]. The
// caller stores it before going on to the next form; [Load] does all of that in
// memory. [ElaborateExpr] reads one closed expression. All of them keep to
// §1.4 exactly; package shorthand has the same for the forms that users write.
//
// Whatever is wrong with the source is an [*Error], which has the position, the
// source line and advice as fields. A [Printer] writes types, terms and
// definitions as `oath get` shows them.
package syntax
