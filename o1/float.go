package o1

import (
	"math"
	"strconv"
)

// FormatFloat returns f as a float literal (SPEC §3.2).
func FormatFloat(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nanf"
	case math.IsInf(f, 1):
		return "inff"
	case math.IsInf(f, -1):
		return "-inff"
	}
	return strconv.FormatFloat(f, 'g', -1, 64) + "f"
}
