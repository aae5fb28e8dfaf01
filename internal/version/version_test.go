package version

import (
	"context"
	"fmt"
	"testing"
	"time"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"2.1.240 (Claude Code)\n":                "2.1.240",
		"codex-cli 0.177.4":                      "0.177.4",
		"tmux 3.2a":                              "3.2a",
		"tmux next-3.7":                          "3.7",
		"wezterm 20230326-111934-3666303c":       "20230326-111934-3666303c",
		"2 updates are waiting.\nv1.11.0":        "1.11.0",
		"tmux master, with 1 patch and 2. thing": "",
	} {
		if got := Find(text); got != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOlder(t *testing.T) {
	ordered := []string{"0.9.0", "0.43.1-rc1", "2.1.34", "2.1.240", "3.2", "3.2a", "3.2b", "3.10", "20230326-111934"}
	for i, a := range ordered {
		for j, b := range ordered {
			if Older(a, b) != (i < j) {
				t.Errorf("Older(%s, %s) = %t", a, b, i >= j)
			}
		}
	}
	if Older("", "1.0") {
		t.Error("an unknown version counts as old")
	}
}

func TestAsk(t *testing.T) {
	for script, want := range map[string]string{
		"echo tool 1.2":           "1.2 <nil>",
		"echo hello":              " sh printed no version",
		"echo needs 22.1; exit 3": " sh: exit status 3",
	} {
		if found, err := Ask(t.Context(), "sh", "-c", script); fmt.Sprint(found, " ", err) != want {
			t.Errorf("%s: got %q, %v", script, found, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := Ask(ctx, "sleep", "600"); fmt.Sprint(err) != "sleep did not answer in time" {
		t.Errorf("got %v", err)
	}
}
