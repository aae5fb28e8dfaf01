package terminal_test

import (
	"os/exec"
	"strings"
	"testing"

	"agent-hud/terminal/terminaltest"
)

// Each terminal is a real process, which starts the next in a session of its own and adds its variables.
func TestTheInnermostOfNestedTerminalsIsFound(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is not installed")
	}
	variables := map[string]string{
		"tmux":     "TMUX=/t,1,0 TMUX_PANE=%1 TERM=tmux-256color TERM_PROGRAM=tmux",
		"zellij":   "ZELLIJ_SESSION_NAME=s ZELLIJ_PANE_ID=1",
		"herdr":    "HERDR_ENV=1 HERDR_SOCKET_PATH=/h HERDR_PANE_ID=w1:p1 TERM=xterm-256color",
		"cmux-tui": "CMUX_TUI_SOCKET=/c CMUX_TUI_TERMINAL_ID=term_1 TERM=xterm-256color",
		"cmux":     "CMUX_SOCKET_PATH=/c CMUX_WORKSPACE_ID=W CMUX_SURFACE_ID=S TERM=xterm-ghostty TERM_PROGRAM=ghostty",
		"wezterm":  "WEZTERM_UNIX_SOCKET=/w WEZTERM_PANE=1 TERM=xterm-256color TERM_PROGRAM=WezTerm",
		"kitty":    "KITTY_LISTEN_ON=unix:/k KITTY_WINDOW_ID=1 TERM=xterm-kitty",
		"ghostty":  "TERM=xterm-ghostty TERM_PROGRAM=ghostty",
		"editor":   "TERM=xterm-256color TERM_PROGRAM=vscode",
		"hook":     "",
	}
	for nesting, want := range map[string]string{
		"herdr tmux": "tmux", "tmux herdr": "herdr", "tmux herdr hook": "herdr",
		"wezterm herdr": "herdr", "herdr wezterm": "wezterm", "herdr kitty": "kitty",
		"tmux zellij": "zellij", "zellij tmux": "tmux", "herdr zellij": "zellij", "zellij herdr": "herdr",
		"cmux": "cmux", "cmux herdr": "herdr", "cmux tmux": "tmux", "cmux cmux-tui": "cmux-tui", "herdr tmux cmux-tui": "cmux-tui",
		"ghostty herdr": "herdr", "ghostty cmux": "cmux",
		"editor herdr": "herdr", "editor zellij hook": "zellij",
		"herdr editor": "", "zellij editor": "", "cmux editor": "", "tmux herdr editor hook": "",
	} {
		t.Run(nesting, func(t *testing.T) {
			var wrapper []string
			for name := range strings.FieldsSeq(nesting) {
				wrapper = append(wrapper, "sh", "-c", variables[name]+` setsid "$@"; exit`, "sh")
			}
			if got := terminaltest.Locate(t, wrapper); got.Kind != want {
				t.Errorf("got %+v", got)
			}
		})
	}
}
