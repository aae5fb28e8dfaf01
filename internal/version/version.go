// Package version asks other programs for their versions, and compares them.
package version

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// pipeGrace bounds the wait for a child that holds the program's output open.
const pipeGrace = 200 * time.Millisecond

// Ask runs a command that prints a version, and returns that. The context sets the deadline.
func Ask(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = pipeGrace
	out, err := cmd.Output()
	switch found := Find(string(out)); {
	case found != "" && cmd.ProcessState.Success():
		return found, nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s did not answer in time", program)
	case err != nil:
		return "", fmt.Errorf("%s: %w", program, err)
	}
	return "", fmt.Errorf("%s printed no version", program)
}

// Find returns the first word of text that is a version, such as 2.1.240, 3.2a or 20230326-111934, or "".
func Find(text string) string {
	for word := range strings.FieldsSeq(text) {
		word = strings.TrimPrefix(strings.TrimPrefix(word, "next-"), "v")
		rest := strings.TrimLeft(word, digits)
		if rest != word && len(rest) > 1 && (rest[0] == '.' || rest[0] == '-') && '0' <= rest[1] && rest[1] <= '9' {
			return word
		}
	}
	return ""
}

const digits = "0123456789"

// Older reports whether version came before other. It is false for "", a version that is not known.
// A letter marks a later release, as in tmux's 3.2a. What follows a hyphen or a plus is ignored.
func Older(version, other string) bool {
	return version != "" && slices.Compare(numbers(version), numbers(other)) < 0
}

func numbers(version string) (all []int) {
	if i := strings.IndexAny(version, "-+"); i >= 0 {
		version = version[:i]
	}
	for part := range strings.SplitSeq(version, ".") {
		letters := strings.TrimLeft(part, digits)
		n, _ := strconv.Atoi(strings.TrimSuffix(part, letters))
		if all = append(all, n); letters != "" {
			all = append(all, int(letters[0]))
		}
	}
	return all
}
