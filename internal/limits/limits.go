// Package limits checks that settings lie in their ranges.
package limits

import (
	"fmt"
	"slices"
)

// Within returns an error that names the key, unless low ≤ value ≤ high. NaN is never within.
func Within[T int | float32 | float64](key string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", key, value, low, high)
}

// OneOf returns an error that names the key, unless the value is one of the choices.
func OneOf[T ~string](key string, value T, choices ...T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; it must be one of %v", key, value, choices)
}
