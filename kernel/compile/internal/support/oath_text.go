package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"unicode/utf8"
	"unsafe"
)

// oathStray plus a byte of 0x80 or more stands for that byte where it is not
// UTF-8. Stray bytes that are put side by side could read as one character, so
// compiled code leaves to the interpreter any join at which that might happen.
const oathStray = 0xDC00

// oathDecode returns the first character of s and its length.
func oathDecode(s string) (char int64, size int) {
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError && size == 1 {
		return oathStray + int64(s[0]), 1
	}
	return int64(r), size
}

// oathEncode appends char to buf, and reports whether a string can hold it.
func oathEncode(buf []byte, char int64) ([]byte, bool) {
	if oathStray+0x80 <= char && char <= oathStray+0xFF {
		return append(buf, byte(char)), true
	}
	return utf8.AppendRune(buf, rune(char)), int64(rune(char)) == char && utf8.ValidRune(rune(char))
}

// oathCheckJoin guards the join of front and back.
func oathCheckJoin(front []byte, back string) {
	if back != "" && !utf8.RuneStart(back[0]) && len(front) > 0 && front[len(front)-1] >= utf8.RuneSelf {
		panic(oathRetry{})
	}
}

// oathPushChar appends char to a string that is being built.
func oathPushChar(buf []byte, char int64) []byte {
	if uint64(char) >= utf8.RuneSelf {
		return oathPushWide(buf, char)
	}
	return append(buf, byte(char))
}

func oathPushWide(buf []byte, char int64) []byte {
	out, ok := oathEncode(buf, char)
	oathRequire(ok)
	oathCheckJoin(buf, oathText(out[len(buf):]))
	return out
}

// oathPushText appends s to a string that is being built.
func oathPushText(buf []byte, s string) []byte {
	oathCheckJoin(buf, s)
	oathCheckSize(len(buf) + len(s))
	return append(buf, s...)
}

// oathText returns the string that was built in buf, which must not change.
func oathText(buf []byte) string { return unsafe.String(unsafe.SliceData(buf), len(buf)) }

// oathConsChar returns s with char in front.
func oathConsChar(c *oathCall, char int64, s string) string {
	if uint64(char) < utf8.RuneSelf && c.text.front == unsafe.Pointer(unsafe.StringData(s)) && c.text.free > 1 {
		first := (*byte)(c.text.take(1))
		*first = byte(char)
		return unsafe.String(first, len(s)+1)
	}
	var space [utf8.UTFMax]byte
	front, ok := oathEncode(space[:0], char)
	oathRequire(ok)
	return oathPrepend(c, front, s)
}

// oathPrepend returns s with a copy of front before it.
func oathPrepend(c *oathCall, front []byte, s string) string {
	oathCheckJoin(front, s)
	var out []byte
	switch r, size := &c.text, len(front)+len(s); {
	case r.front == unsafe.Pointer(unsafe.StringData(s)) && r.free > len(front):
		out = unsafe.Slice((*byte)(r.take(len(front))), size)
	case size > 64:
		out = oathExtend(c, len(front), unsafe.Slice(unsafe.StringData(s), len(s)))
	default:
		if r.free <= size {
			chunk := make([]byte, min(2*r.used+96, 4096))
			*r = oathRoom{front: unsafe.Pointer(&chunk[len(chunk)-1]), free: len(chunk) - 1}
		}
		out = unsafe.Slice((*byte)(r.take(size)), size)
		copy(out[len(front):], s)
	}
	copy(out, front)
	return oathText(out)
}

// oathJoinText is oathJoin for strings.
func oathJoinText(c *oathCall, buf []byte, tail string) string {
	switch {
	case len(buf) == 0:
		return tail
	case len(tail) <= 8*len(buf)+64:
		return oathText(oathPushText(buf, tail))
	}
	return oathPrepend(c, buf, tail)
}

// oathConcatText is oathJoinText for a front that is no buffer.
func oathConcatText(c *oathCall, front, tail string) string {
	if tail == "" {
		return front
	}
	// With no spare capacity, the bytes are only read.
	return oathJoinText(c, unsafe.Slice(unsafe.StringData(front), len(front)), tail)
}

func oathHasPrefix(s, prefix string) bool {
	if len(s) < len(prefix) || s[:len(prefix)] != prefix {
		return false
	}
	oathRequire(len(s) == len(prefix) || utf8.RuneStart(s[len(prefix)]))
	return true
}

func oathReverseText(s string) string {
	buf := make([]byte, 0, len(s))
	for s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		buf, s = oathPushText(buf, s[len(s)-size:]), s[:len(s)-size]
	}
	return oathText(buf)
}
