package eval

import (
	"crypto/hmac"
	"crypto/sha256"
	"math"
	"slices"

	"github.com/oath/oath/o1"
)

// The constructors of a byte list (SPEC §1.3).
const (
	nilIndex  = 0
	consIndex = 1
)

// crypto applies hmac-sha256 or bytes-eq-ct to two byte lists.
func crypto(op o1.Op, x, y Value) (Value, error) {
	first, err := bytesOf(x)
	if err != nil {
		return Value{}, err
	}
	second, err := bytesOf(y)
	if err != nil {
		return Value{}, err
	}
	if op == o1.OpBytesEqCT {
		return Bool(hmac.Equal(first, second)), nil
	}
	mac := hmac.New(sha256.New, first)
	mac.Write(second)
	list := x.obj.head.(*Datatype)
	digest := list.New(nilIndex)
	for _, b := range slices.Backward(mac.Sum(nil)) {
		digest = list.New(consIndex, Int(int64(b)), digest)
	}
	return digest, nil
}

func bytesOf(list Value) ([]byte, error) {
	var bytes []byte
	for ; list.word == consIndex; list = list.obj.fields[1] {
		if isEstimate(list.obj.fields[0]) {
			return nil, errInexact
		}
		n, ok := list.obj.fields[0].Int64()
		if !ok || n < 0 || n > math.MaxUint8 {
			return nil, ErrByteRange
		}
		bytes = append(bytes, byte(n))
	}
	return bytes, nil
}
