package terminal

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A version is the numbers of a release. One that is not known is empty, and so older than any.
type version []int

// versionOf asks a terminal's command-line tool.
func versionOf(ctx context.Context, program string) (v version) {
	out, _ := runCommand(ctx, program, "--version")
	for part := range strings.SplitSeq(regexp.MustCompile(`\d+(\.\d+)+`).FindString(out), ".") {
		if n, err := strconv.Atoi(part); err == nil {
			v = append(v, n)
		}
	}
	return v
}

func (v version) atLeast(numbers ...int) bool { return slices.Compare(v, numbers) >= 0 }
