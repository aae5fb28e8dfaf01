package terminal

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/internal/registry"
)

// What Zellij 0.43.1 does when commands overlap, as lines of shell.
const (
	clients              = `printf 'CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND\n1 terminal_0 N/A\n'`
	noOutput             = `true`
	notFoundAlone        = `echo 'There is no active session!' >&2; exit 1`
	notFoundWithOthers   = `echo "Session 's' not found. The following sessions are active:" >&2; echo other; exit 1`
	notFoundButExitsZero = `echo "Session 's' not found." >&2; printf '\033[32;1mother\033[m [Created 3s ago]\n'`
)

// scriptedZellij puts a zellij on the PATH that gives the replies in order, and then repeats the last.
func scriptedZellij(t *testing.T, replies ...string) (pane registry.PaneID, actions func() string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	for name, text := range map[string]string{
		"zellij":         "#!/bin/sh\n[ $1 = --version ] && exec echo zellij 0.43.1\necho \"$4\" >> \"$0.log\"\neval \"$(head -n $(wc -l < \"$0.log\") \"$0.replies\" | tail -n 1)\"\n",
		"zellij.replies": strings.Join(replies, "\n") + "\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return paneFromEnv("ZELLIJ_SESSION_NAME=s ZELLIJ_PANE_ID=0"), func() string {
		log, _ := os.ReadFile(filepath.Join(dir, "zellij.log"))
		return strings.Join(strings.Fields(string(log)), " ")
	}
}

func TestABusyZellijOpensExactlyOnePane(t *testing.T) {
	pane, actions := scriptedZellij(t, noOutput, notFoundButExitsZero, clients, notFoundAlone, notFoundWithOthers, notFoundButExitsZero, noOutput)
	if err := Open(t.Context(), pane, Split{Command: []string{"hud"}}); err != nil {
		t.Error(err)
	}
	if got := actions(); got != "list-clients list-clients list-clients new-pane new-pane new-pane new-pane" {
		t.Errorf("the actions were %s", got)
	}
}

func TestPlaceWaitsForZellijToFocusTheNewPane(t *testing.T) {
	agent, actions := scriptedZellij(t, clients, strings.Replace(clients, "terminal_0", "terminal_1", 1), noOutput)
	t.Setenv("TMUX", "")
	t.Setenv("ZELLIJ_SESSION_NAME", "s")
	t.Setenv("ZELLIJ_PANE_ID", "1")
	if err := Place(t.Context(), agent, Split{Width: math.MaxInt16}); err != nil || actions() != "list-clients list-clients move-focus" {
		t.Errorf("got %v after %s", err, actions())
	}
}

func TestZellijActionIsNotRetriedAfterACrash(t *testing.T) {
	pane, actions := scriptedZellij(t, clients, "echo crashed >&2; exit 101")
	if err := Open(t.Context(), pane, Split{Command: []string{"hud"}}); err == nil || actions() != "list-clients new-pane" {
		t.Errorf("got %v after %s", err, actions())
	}
}

func TestVisibleFailsWhenZellijDoesNotAnswer(t *testing.T) {
	pane, _ := scriptedZellij(t, noOutput)
	if _, err := Visible(t.Context(), pane); err == nil {
		t.Error("empty output was taken for an answer")
	}
}
