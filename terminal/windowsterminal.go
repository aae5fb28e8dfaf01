package terminal

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/shell"
)

// windowsTerminal controls Windows Terminal from WSL. wt.exe acts on the pane that has the focus, and answers no
// questions. A pane closes when its command ends.
type windowsTerminal struct{ defaults }

// windowsTerminalShare is the part of the agent's pane that ours takes. wt.exe takes no size in cells.
const windowsTerminalShare = "0.3"

var errNoJump = errors.New("a jump is not possible in Windows Terminal, which cannot find a pane; go there by hand, or run the agents in tmux")

func (windowsTerminal) name() string { return "windows-terminal" }

// locate rules out the editors and terminals that were started from Windows Terminal, and so have its variables.
func (windowsTerminal) locate(getenv func(string) string) (registry.PaneID, bool) {
	pane := registry.PaneID{Server: getenv("WSL_DISTRO_NAME"), Instance: getenv("USER"), Pane: getenv("WT_SESSION")}
	innermost := getenv("TERM") == "xterm-256color" && getenv("TERM_PROGRAM") == "" && getenv("VTE_VERSION") == ""
	return pane, pane.Server != "" && pane.Pane != "" && innermost
}

func (windowsTerminal) open(ctx context.Context, pane registry.PaneID, split Split) error {
	wsl := []string{"wsl.exe", "--distribution", pane.Server}
	if pane.Instance != "" {
		wsl = append(wsl, "--user", pane.Instance)
	}
	plain := regexp.MustCompile(`^[\pL\pN._@-]+$`)
	for _, word := range wsl {
		if !plain.MatchString(word) {
			return fmt.Errorf("wt.exe cannot be given the name %q", word)
		}
	}
	_, err := runCommand(ctx, "wt.exe", slices.Concat(
		[]string{"-w", "0", "split-pane", "-V", "--size", windowsTerminalShare},
		wsl, []string{"--exec"}, encodedShell("exec "+shell.Join(split.Command...)),
		[]string{";", "move-focus", "left"},
	)...)
	return err
}

func (windowsTerminal) focus(context.Context, registry.PaneID, registry.PaneID) error {
	return errNoJump
}

// visible is false because the focus cannot be known, and the user must then be told.
func (windowsTerminal) visible(context.Context, registry.PaneID) (bool, error) {
	_, err := exec.LookPath("wt.exe")
	return false, err
}

// notify rings the bell, which marks the agent's tab. Windows Terminal has other uses for OSC 9.
func (windowsTerminal) notify(_ context.Context, _ registry.PaneID, agent proc.ID, _ string) error {
	return writeToTerminalOf(agent, "\a")
}

// OpensOnlyAtPrompt reports that the terminal splits whichever pane has the focus, and cannot say which that is. Only
// a prompt shows that it is the agent's.
func OpensOnlyAtPrompt(pane registry.PaneID) bool { return pane.Kind == windowsTerminal{}.name() }

// CanSplit reports whether there is a way to open a pane beside this one. WSL can be set to hide Windows' programs.
// Looking for one is slow, so hooks do not ask.
func CanSplit(pane registry.PaneID) bool {
	if pane.Kind == (windowsTerminal{}).name() {
		_, err := exec.LookPath("wt.exe")
		return err == nil
	}
	return pane.Kind != ""
}
