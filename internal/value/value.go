// Package value has the small comparisons and conversions that the standard library lacks.
package value

import "time"

// Earlier returns the earlier time. It takes the zero time to mean never.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Later returns the later time.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// NilIfZero makes a missing value null in JSON.
func NilIfZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
