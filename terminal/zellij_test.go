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
	clients         = `printf 'CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND\n1 terminal_0 N/A\n'`
	silence         = `true`
	deniedAlone     = `echo 'There is no active session!' >&2; exit 1`
	deniedBesideOne = `echo "Session 's' not found. The following sessions are active:" >&2; echo other; exit 1`
	deniedWithAList = `echo "Session 's' not found." >&2; printf '\033[32;1mother\033[m [Created 3s ago]\n'`
)

// scriptedZellij gives each call the next of the replies, and the last from then on.
func scriptedZellij(t *testing.T, replies ...string) (spot registry.PaneID, actions func() string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	for name, text := range map[string]string{
		"zellij":         "#!/bin/sh\necho \"$4\" >> \"$0.log\"\neval \"$(head -n $(wc -l < \"$0.log\") \"$0.replies\" | tail -n 1)\"\n",
		"zellij.replies": strings.Join(replies, "\n") + "\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return at("ZELLIJ_SESSION_NAME=s ZELLIJ_PANE_ID=0"), func() string {
		log, _ := os.ReadFile(filepath.Join(dir, "zellij.log"))
		return strings.Join(strings.Fields(string(log)), " ")
	}
}

func TestABusyZellijOpensExactlyOnePane(t *testing.T) {
	spot, actions := scriptedZellij(t, silence, deniedWithAList, clients, deniedAlone, deniedBesideOne, deniedWithAList, silence)
	if err := Open(t.Context(), spot, Split{Command: []string{"hud"}}); err != nil {
		t.Error(err)
	}
	if got := actions(); got != "list-clients list-clients list-clients new-pane new-pane new-pane new-pane" {
		t.Errorf("the actions were %s", got)
	}
}

func TestTheFocusIsHandedBackOnlyOnceZellijHasGivenIt(t *testing.T) {
	agent, actions := scriptedZellij(t, clients, strings.Replace(clients, "terminal_0", "terminal_1", 1), silence)
	t.Setenv("TMUX", "")
	t.Setenv("ZELLIJ_SESSION_NAME", "s")
	t.Setenv("ZELLIJ_PANE_ID", "1")
	if err := Place(t.Context(), agent, Split{Width: math.MaxInt16}); err != nil || actions() != "list-clients list-clients move-focus" {
		t.Errorf("got %v after %s", err, actions())
	}
}

func TestZellijIsNotAskedAgainWhatItMayHaveDone(t *testing.T) {
	spot, actions := scriptedZellij(t, clients, "echo crashed >&2; exit 101")
	if err := Open(t.Context(), spot, Split{Command: []string{"hud"}}); err == nil || actions() != "list-clients new-pane" {
		t.Errorf("got %v after %s", err, actions())
	}
}

func TestNoAnswerFromZellijIsNotTakenForNobodyLooking(t *testing.T) {
	spot, _ := scriptedZellij(t, silence)
	if _, err := Visible(t.Context(), spot); err == nil {
		t.Error("silence passed for an answer")
	}
}
