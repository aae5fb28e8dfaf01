package terminal

import (
	"os"
	"path/filepath"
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
)

func TestCurrentPanePrefersTheInnermostTerminal(t *testing.T) {
	for env, want := range map[string]string{
		"TMUX=/a,b,1,0 TMUX_PANE=%2 " + inKitty:                   "tmux %2",
		"ZELLIJ_SESSION_NAME=s ZELLIJ_PANE_ID=0 " + inWezTerm:     "zellij terminal_0",
		"TMUX=/a,1,0 TMUX_PANE=%2 TERM=xterm TERM_PROGRAM=vscode": " ",
		"TMUX=/a,1,0 TMUX_PANE=%2 TERM=screen " + inITerm:         "tmux %2",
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

// These two terminals cannot run in the tests, so this checks their command lines against their manuals.
func TestCommandLinesOfWezTermAndITerm(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	for _, program := range []string{"wezterm", "osascript"} {
		script := "#!/bin/sh\nprintf '%s|' \"$WEZTERM_UNIX_SOCKET\" \"$@\" >> \"$0.log\"\necho '[{\"focused_pane_id\": 7}]'\n"
		if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, env := range []string{inWezTerm, inITerm} {
		if err := Open(t.Context(), paneFromEnv(env), Split{Command: []string{`/my "bin"/hud`, "-x"}, Left: true, Width: 40}); err != nil {
			t.Fatal(err)
		}
	}
	for program, want := range map[string]string{
		"wezterm":   `/w|cli|split-pane|--pane-id|7|--left|--cells|40|--|/my "bin"/hud|-x|/w|cli|activate-pane|--pane-id|7|`,
		"osascript": `end run|--|AB-12|'/my "bin"/hud' -x|`,
	} {
		if got, _ := os.ReadFile(filepath.Join(dir, program+".log")); !strings.HasSuffix(string(got), want) {
			t.Errorf("%s got %s", program, got)
		}
	}
	other := paneFromEnv(inWezTerm)
	other.Pane = "70"
	seen, _ := Visible(t.Context(), paneFromEnv(inWezTerm))
	if otherSeen, _ := Visible(t.Context(), other); !seen || otherSeen {
		t.Error("only pane 7 has the focus")
	}
}
