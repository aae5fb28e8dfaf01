package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestShGetsTheSameWords(t *testing.T) {
	words := []string{"", "#{pane_id}", "# a comment", "~root", "{a,b}", "$(echo run)", "`echo run`", "it's so", "店", "\xff"}
	for b := byte(1); b < 128; b++ {
		c := string(b)
		words = append(words, c, c+c, c+"a", "a"+c, "a"+c+"b", c+" "+c, "#"+c)
	}
	out, err := exec.Command("sh", "-c", `printf '%s\0' `+Join(words...)).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("got %q, %v\nwant %q", got, err, words)
	}
}

func TestStoredCommandsKeepTheirText(t *testing.T) {
	const want = `exec /bin/sh -c 'trap '\''exit 0'\'' EXIT' /home/a/.local/c#/hook '/a b/hook' a\&b ''`
	if got := Join("exec", "/bin/sh", "-c", "trap 'exit 0' EXIT", "/home/a/.local/c#/hook", "/a b/hook", "a&b", ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
