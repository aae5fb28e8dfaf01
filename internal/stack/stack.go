// Package stack makes the runtime enlarge the main stack once, while it is shallow. Doubling it several times from
// deep inside a call costs a short program more, mostly in page faults.
//
// It imports nothing and its path sorts early, so it starts before the packages whose own start needs the stack.
package stack

func init() { grow(0) } //nolint:gochecknoinits // It has to come before the others.

//go:noinline
func grow(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [16 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
