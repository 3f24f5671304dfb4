package text

import "strings"

// Nearest returns the first of the known names that is fewest slips away from
// name, or "" if none is near. Case, and _ for -, are not counted as slips.
func Nearest(name string, known []string) (best string) {
	fold := func(s string) []rune { return []rune(strings.ReplaceAll(strings.ToLower(s), "_", "-")) }
	target := fold(name)
	limit := min(3, (len(target)+1)/3)
	for _, candidate := range known {
		other := fold(candidate)
		if candidate == "" || candidate == name || max(len(other)-len(target), len(target)-len(other)) > limit {
			continue
		}
		if d := slips(target, other); d <= limit && d < max(len(other), 1) {
			best, limit = candidate, d-1
		}
	}
	return best
}

// slips counts the characters that must be added, dropped, changed or swapped
// with a neighbour to turn a into b.
func slips(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
