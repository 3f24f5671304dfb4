package report

import (
	"cmp"
	"slices"
)

// rows lays the graph out in layers, callers above their callees and datatypes
// below them all.
func (r *Report) rows() [][]*node {
	var types []*node
	var layers [][]*node // from the bottom
	height := make([]int, len(r.nodes))
	for _, n := range r.nodes {
		if n.Level == datatype {
			types = append(types, n)
			continue
		}
		for _, dep := range n.Deps {
			if r.nodes[dep].Level != datatype {
				height[n.index] = max(height[n.index], height[dep]+1)
			}
		}
		if height[n.index] == len(layers) {
			layers = append(layers, nil)
		}
		layers[height[n.index]] = append(layers[height[n.index]], n)
	}
	r.untangle(layers)
	slices.Reverse(layers)
	if len(types) > 0 {
		layers = append(layers, slices.SortedFunc(slices.Values(types), byName))
	}
	return layers
}

func byName(a, b *node) int { return cmp.Compare(a.Name, b.Name) }

// untangle orders each layer so that few edges cross: it sweeps up and down,
// moving each function to the mean position of its neighbours. One with no
// neighbour goes to the end.
func (r *Report) untangle(layers [][]*node) {
	position := map[*node]float64{} // across its layer, from 0 to 1
	place := func(layer []*node) {
		for i, n := range layer {
			position[n] = (float64(i) + 0.5) / float64(len(layer))
		}
	}
	for _, layer := range layers {
		slices.SortFunc(layer, byName)
		place(layer)
	}
	pull := func(n *node) float64 {
		sum, count := 0.0, 0.0
		neighbours := slices.Clone(n.users)
		for _, dep := range n.Deps {
			neighbours = append(neighbours, r.nodes[dep])
		}
		for _, other := range neighbours {
			if at, isFunction := position[other]; isFunction {
				sum, count = sum+at, count+1
			}
		}
		if count == 0 {
			return 1
		}
		return sum / count
	}
	const sweeps = 4
	order := slices.Clone(layers)
	for range sweeps {
		for _, layer := range order {
			for _, n := range layer {
				position[n] = pull(n)
			}
			slices.SortStableFunc(layer, func(a, b *node) int { return cmp.Compare(position[a], position[b]) })
			place(layer)
		}
		slices.Reverse(order)
	}
}
