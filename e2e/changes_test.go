//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func TestShellEditsAndToolEditsAreBothChanges(t *testing.T) {
	t.Parallel()
	const shellEdit = "echo two >> by-shell.txt"
	// Each starts an agent and returns its pane, and a turn that waits between the edits and its end.
	hosts := map[string]func(*rig.Rig, *rig.Latch) (*rig.Pane, func()){
		"claude": func(r *rig.Rig, end *rig.Latch) (*rig.Pane, func()) {
			claude := r.Claude("--allowedTools", "Bash,Write")
			return claude.Beside(), func() {
				write := rig.Call("Write", rig.Input{"file_path": r.Path("by-tool.txt"), "content": "new\n"})
				claude.Begin("edit", rig.Bash(shellEdit), write, rig.Say("Edited.").After(end))
			}
		},
		"pi": func(r *rig.Rig, end *rig.Latch) (*rig.Pane, func()) {
			r.AddPi(rig.PiVersions[0])
			pi := r.Terminal().Pi("agent-hud run pi")
			return pi.Beside(), func() {
				write := rig.Call("write", rig.Input{"path": "by-tool.txt", "content": "new\n"})
				r.Model.On("edit", rig.PiShell(shellEdit), write, rig.Say("Edited.").After(end))
				pi.Enter("edit")
			}
		},
	}
	for name, start := range hosts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Write("by-shell.txt", "one\n")
			r.Commit()
			r.Write("mine.txt", "dirt from before\n")
			end := r.Latch()
			hud, begin := start(r, end)
			r.Eventually("the first snapshot", func() bool { return strings.Contains(strings.Join(r.StateFiles(), "\n"), "turns.json") })

			begin()
			hud.Shows("working", "by-shell.txt", "by-tool.txt")
			end.Open()
			awaitTwoFilesRecorded(r)
			wantBothEdits(t, r, "--turn", "1")
			wantBothEdits(t, r)

			r.Run("sh", "-c", "agent-hud changes --patch | git apply -R")
			if got := strings.TrimSpace(r.Run("git", "status", "--porcelain")); got != "?? mine.txt" {
				t.Errorf("after the patch was taken back: %q", got)
			}
		})
	}

	t.Run("headless", func(t *testing.T) {
		t.Parallel()
		r := rig.New(t)
		r.Write("by-shell.txt", "one\n")
		r.Commit()
		r.Run("agent-hud", "install", "claude")
		// A real model takes longer to answer than the monitor takes to start.
		recorded := fmt.Sprintf("for i in $(seq 400); do ls '%s'/sessions/*/changes/turns.json && break; sleep 0.05; done; ", r.State)
		r.Model.On("edit", rig.Bash(recorded+shellEdit+"; echo new > by-tool.txt"), rig.Say("Edited."))
		r.Run("claude", "-p", "edit", "--allowedTools", "Bash")
		awaitTwoFilesRecorded(r)
		r.Write("mine.txt", "written afterwards\n")
		wantBothEdits(t, r)
	})
}

// awaitTwoFilesRecorded reads the record itself: a scripted model can outrun the first snapshot, and `report` then gives no count.
func awaitTwoFilesRecorded(r *rig.Rig) {
	r.Eventually("the turn's count", func() bool {
		return gjson.Get(r.Run("sh", "-c", `cat "$0"/sessions/*/changes/turns.json || true`, r.State), "data.turns.0.files").Int() == 2
	})
}

func wantBothEdits(t *testing.T, r *rig.Rig, flags ...string) {
	t.Helper()
	out := r.Run("agent-hud", append([]string{"changes", "--json"}, flags...)...)
	if got := gjson.Get(out, "files.#.[path,change,added]|@ugly").Raw; got != `[["by-shell.txt","modified",1],["by-tool.txt","added",1]]` {
		t.Errorf("changes %v = %s", flags, out)
	}
}

func TestAPatchSaysWhoseItIsAndWhenItIsNotExact(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Claude()
	claude := r.Claude("--allowedTools Bash")
	hud := claude.Beside()
	r.Eventually("the first snapshots", func() bool { return strings.Count(strings.Join(r.StateFiles(), "\n"), "turns.json") >= 2 })
	claude.Ask("first", rig.Bash("echo theirs > one.txt"))
	r.Eventually("the turn's end", func() bool {
		return strings.Contains(r.Run("sh", "-c", `cat "$0"/sessions/*/changes/turns.json`, r.State), `"paths"`)
	})
	r.Write("one.txt", "theirs\nmine\n")
	claude.Ask("second", rig.Bash("echo theirs > two.txt"))
	hud.Shows("idle", "+ two.txt")
	wantText(t, r.Run("sh", "-c", "agent-hud changes --patch 2>&1 >/dev/null"), "claude session "+claude.SessionID(), "~ Not exact")
}
