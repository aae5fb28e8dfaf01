package notify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal/terminaltest"
)

func TestTheTerminalIsToldUnlessThatWouldRepeatABanner(t *testing.T) {
	const text = `-web needs you: "$(x)"`
	for _, c := range []struct{ goos, variable, kind, status, want string }{
		{"darwin", "", "tmux", "0", "osascript tmux"},
		{"darwin", "", "kitty", "0", "osascript tty"},
		{"darwin", "SSH_CONNECTION", "kitty", "0", "tty"},
		{"linux", "DISPLAY", "tmux", "0", "notify-send tmux"},
		{"linux", "WAYLAND_DISPLAY", "kitty", "0", "notify-send"},
		{"linux", "DISPLAY", "kitty", "1", "notify-send tty"},
		{"linux", "", "tmux", "0", "tmux"},
	} {
		tty, err := terminaltest.StartTTY(t, terminaltest.Columns, nil, []string{"/bin/cat"})
		if err != nil {
			t.Fatal(err)
		}
		agent, _ := proc.Of(tty.PID)
		// Each stub keeps its arguments in a file. Nothing else is on the PATH.
		dir := t.TempDir()
		t.Setenv("PATH", dir)
		const keep = `printf '%s\n' "$@" >> "$0.got"; `
		for name, script := range map[string]string{
			"osascript":   keep + "exit " + c.status,
			"notify-send": keep + "exit " + c.status,
			"tmux":        keep + "echo /dev/null",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		getenv := func(name string) string { return map[string]string{c.variable: "set"}[name] }
		if err := announce(t.Context(), desktop{c.goos, getenv}, registry.PaneID{Kind: c.kind}, agent, text); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
		var told []string
		for _, name := range []string{"osascript", "notify-send", "tmux"} {
			if got, _ := os.ReadFile(filepath.Join(dir, name+".got")); strings.Contains(string(got), text) {
				told = append(told, name)
			}
		}
		tty.Type("end")
		terminaltest.Await(t, "the terminal's echo", func() bool { return strings.HasSuffix(tty.Output(), "end") })
		if strings.Contains(tty.Output(), text) {
			told = append(told, "tty")
		}
		if got := strings.Join(told, " "); got != c.want {
			t.Errorf("%+v: the text went to %q", c, got)
		}
	}
}
