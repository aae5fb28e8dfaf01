package terminal

import (
	"strings"
	"testing"

	"agent-hud/internal/registry"
)

func paneFromEnv(env string) registry.PaneID {
	return CurrentPane(func(name string) string {
		_, rest, _ := strings.Cut(" "+env, " "+name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	})
}

const (
	inKitty   = "TERM=xterm-kitty KITTY_WINDOW_ID=3 KITTY_LISTEN_ON=unix:/k"
	inWezTerm = "TERM_PROGRAM=WezTerm WEZTERM_PANE=7 WEZTERM_UNIX_SOCKET=/w"
	inITerm   = "TERM_PROGRAM=iTerm.app ITERM_SESSION_ID=w0t1p0:AB-12"
	inWSL     = "TERM=xterm-256color WSL_DISTRO_NAME=Ubuntu WT_SESSION=5e0c"
)

func TestCurrentPanePrefersTheInnermostTerminal(t *testing.T) {
	for env, want := range map[string]string{
		"TMUX=/a,b,1,0 TMUX_PANE=%2 " + inKitty:                   "tmux %2",
		"ZELLIJ_SESSION_NAME=s ZELLIJ_PANE_ID=0 " + inWezTerm:     "zellij terminal_0",
		"TMUX=/a,1,0 TMUX_PANE=%2 TERM=xterm TERM_PROGRAM=vscode": " ",
		"TMUX=/a,1,0 TMUX_PANE=%2 TERM=screen " + inITerm:         "tmux %2",
		inWSL:                                "windows-terminal 5e0c",
		"TERM_PROGRAM=vscode " + inWSL:       " ",
		"WSL_DISTRO_NAME= " + inWSL:          " ",
		inKitty:                              "kitty 3",
		inWezTerm:                            "wezterm 7",
		inITerm:                              "iterm2 AB-12",
		"TERM=xterm-kitty KITTY_WINDOW_ID=3": " ",
		"TERM=xterm TERM_PROGRAM=vscode " + inKitty + " " + inWezTerm + " " + inITerm: " ",
	} {
		if pane := paneFromEnv(env); pane.Kind+" "+pane.Pane != want {
			t.Errorf("%s: got %+v", env, pane)
		}
	}
}
