// Package list has the operations on slices that the standard library lacks.
package list

import (
	"cmp"
	"slices"
)

// Where returns a copy of the items that are to be kept.
func Where[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// Count returns how many items pass a test.
func Count[T any](items []T, passes func(T) bool) int { return len(Where(items, passes)) }

// Map returns each item's result. It is never nil.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// FlatMap returns the results of all items together.
func FlatMap[T, U any](items []T, f func(T) []U) []U { return slices.Concat(Map(items, f)...) }

// Group returns the items by their keys.
func Group[T any](items []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, item := range items {
		k := key(item)
		groups[k] = append(groups[k], item)
	}
	return groups
}

// Best returns the items that have the highest score.
func Best[T any, S cmp.Ordered](items []T, score func(T) S) (best []T) {
	var highest S
	for _, item := range items {
		if s := score(item); best == nil || s > highest {
			best, highest = []T{item}, s
		} else if s == highest {
			best = append(best, item)
		}
	}
	return best
}

// Set returns the different items, sorted.
func Set[T cmp.Ordered](items []T) []T { return slices.Compact(slices.Sorted(slices.Values(items))) }

// With appends an item that is not there yet.
func With[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// Within reports whether some items are all among others.
func Within[T comparable](some, others []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(others, item) })
}

// FirstOfEach returns, in their order, the items whose key no earlier one has.
func FirstOfEach[T any](items []T, key func(T) string) (first []T) {
	seen := map[string]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			first, seen[k] = append(first, item), true
		}
	}
	return first
}
