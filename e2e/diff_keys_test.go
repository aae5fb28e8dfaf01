//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestTheDiffKeys(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Script("pager", "grep '^+'")
	r.Script("editor", `echo "editing ${1##*/}"; read -r line`)
	r.Setenv("PAGER", "pager")
	r.Setenv("EDITOR", "editor")
	claude := r.Claude("--allowedTools Bash")
	hud := claude.Beside()
	r.Eventually("the first snapshot", func() bool { return strings.Contains(strings.Join(r.StateFiles(), "\n"), "turns.json") })
	claude.Ask("first", rig.Bash("echo apples > one.txt"))
	hud.Shows("idle", "+ one.txt")
	claude.Ask("second", rig.Bash("echo pears > two.txt"))
	hud.Shows("idle", "+ two.txt")

	hud.Press("d")
	hud.Shows("turn 2", "1+ pears")
	hud.Press("p")
	hud.Shows("+pears", "Press Enter")
	hud.Press("Enter")
	hud.Shows("1+ pears")
	hud.Press("e")
	hud.Shows("editing two.txt")
	hud.Press("Enter")
	hud.Shows("1+ pears")

	t.Log("Enter opens the diff of a turn, and of one file of all turns.")
	hud.Press("q", "t")
	hud.Shows("Turns", "first")
	hud.Press("j", "Enter")
	hud.Shows("turn 1", "1+ apples")
	hud.Press("q", "Escape")
	hud.Shows("this turn")
	hud.Press("a")
	hud.Shows("all turns", "+ one.txt", "+ two.txt")
	hud.Click("+ one.txt")
	hud.Shows("▌+ one.txt")
	hud.Press("Enter")
	hud.Shows("1+ apples")
}
