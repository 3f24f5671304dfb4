// Package authority works out who may bind a name (SPEC §8.7).
//
// There is no table of permissions to edit. [Replay] derives each prefix's
// holder and delegates from the journal's accepted reservations and delegations,
// and [State.Control] adds the name's own history, which may show an owner who
// was there before the reservation. Both need only the entries that concern
// them, in journal order, so a store can serve them from an index.
//
// A registry calls [State.Accept] before it journals a reservation or a
// delegation, and [Control.Permit] before it moves a name. A [Monitor] shows
// from the journal alone whether it did.
//
// The rules themselves are generated from an Oath model, and proven there for every
// history. This package verifies signatures, sorts entries by prefix and words the
// refusals.
//
// Holding a prefix means that a key asked for it first in one journal. It says
// nothing about who that key belongs to (RES-NOT-ENDORSEMENT).
package authority
