package envelope_test

import (
	"bytes"
	"crypto/ed25519"
	"fmt"

	"github.com/oath/oath/envelope"
)

func Example() {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	me, _ := envelope.Principal(key)
	signed, _ := envelope.Seal(key, &envelope.Reservation{Namespace: "lib/*", Authority: envelope.None, AuthorityRev: "0", Pubkey: me})
	fmt.Printf("%s", signed.Octets)

	signed.Octets = bytes.Replace(signed.Octets, []byte("lib"), []byte("std"), 1)
	_, err := signed.Open()
	fmt.Println(err)
	// Output:
	// oath-reserve/1
	// op=reserve
	// namespace=lib/*
	// authority=-
	// authority_rev=0
	// pubkey=3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29
	// the signature is not that of key 3b6a27bcceb6 over these bytes (SIG-COFACTORLESS)
}
