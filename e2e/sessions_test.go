//go:build e2e

package e2e

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

func TestThreeAgentsSeeEachOther(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	notifications := filepath.Join(r.Home, "notified")
	r.Write(notifications, "")
	r.Script("notify-send", `echo "$3" >> `+notifications)
	r.Setenv("DISPLAY", ":none")
	first, second, pi := r.Claude(), r.Claude(), r.Terminal().Pi("agent-hud run pi")
	huds := []*rig.Pane{first.Beside(), second.Beside(), pi.Beside()}
	huds[0].Shows("Sessions", "2 ○ shop", "3 ○ shop")
	huds[1].Shows("Sessions", "1 ○ shop", "3 ○ shop")
	huds[2].Shows("Sessions", "1 ○ shop", "2 ○ shop")

	t.Log("A permission prompt shows in the others, and is told of once.")
	second.Begin("clean up", rig.Bash("make clean"))
	huds[0].Shows("1 needs you", "2 ! shop  clean up", "make clean")
	huds[2].Shows("2 ! shop  clean up")
	wantText(t, r.Run("agent-hud", "sessions"), "needs you", "Mock 1")
	if got := gjson.Get(r.Run("agent-hud", "sessions", "--json"), "#.phase").Raw; got != `["waiting","idle","idle"]` {
		t.Errorf("phases = %s", got)
	}
	r.Eventually("a notification", func() bool { return r.Read(notifications) != "" })
	huds[2].Press("2")
	r.Eventually("the jump", func() bool { return second.Format("#{window_active}#{pane_active}") == "11" })
	second.Answer("Escape")
	huds[0].Lacks("needs you")

	t.Log("Two of them edit one file.")
	first.Ask("write", rig.Call("Write", rig.Input{"file_path": r.Path("notes.md"), "content": "one\n"}))
	pi.Ask("write too", rig.Call("write", rig.Input{"path": "notes.md", "content": "two\n"}))
	huds[0].Shows("also changed notes.md", "see pi")
	huds[2].Shows("also changed notes.md", "see claude")
	huds[1].Lacks("also changed")

	r.Kill(pi.PID())
	huds[0].Lacks("write too", "also changed")
	if got := r.Read(notifications); strings.Count(got, "needs you") != 1 || !strings.Contains(got, "(shop) needs you: allow Bash: make clean\n") {
		t.Errorf("notifications: %q", got)
	}
}

func TestAnAgentInSightIsNotToldOfAndOneBehindItIsInTmux(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	behind, shown := r.Claude(), r.Claude()
	shown.Beside().Shows("1 ○ shop")
	screen := r.Client()
	shown.Begin("in sight", rig.Bash("make first"))
	r.Eventually("the question, with the user at the keys", func() bool {
		screen.Press("C-b", "r") // A default tmux knows of the user only by input.
		return strings.Contains(shown.Beside().Screen(), "needs you")
	})
	behind.Begin("behind", rig.Bash("make '#{pid}%d'"))
	screen.Shows("(shop) needs you: allow Bash: make '#{pid}%d'")
	if _, err := os.Stat(filepath.Join(r.State, "sessions", shown.SessionID(), "notified.json")); err == nil {
		t.Error("the agent in sight was told of")
	}
}

func TestTapGivesTheHostsOwnFiguresAndKeepsTheStatusLine(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	sample := filepath.Join(r.Home, "sample")
	r.Write(filepath.Join(r.Home, ".claude/settings.json"), `{"statusLine":{"type":"command","command":"cat > ~/sample; echo 'it'\"'\"'s mine'"}}`)
	claude := r.Claude()
	claude.Begin("say hello to the shop", rig.Say("Hello.").Using(rig.Usage{Input: 88_000, Output: 10}))
	claude.Shows("Hello.", "it's mine")
	claude.Beside().Shows("88k/400k", " 22%")
	r.Eventually("our figures to be Claude Code's", func() bool {
		theirs, ours := gjson.Parse(r.Read(sample)), r.Status().Get("session")
		return ours.Get("cost.source").Str == "reported" && math.Abs(ours.Get("cost.usd").Num-theirs.Get("cost.total_cost_usd").Num) < 1e-8 &&
			theirs.Get("context_window.used_percentage").Num == ours.Get("context.percent").Num
	})
	claude.Exit()
	wantText(t, r.Run("agent-hud", "report"), "main", "88000", "such as the session's title")
	wantText(t, r.Run("agent-hud", "report", "--markdown"), "## Cost", "| main |")

	t.Log("With no status line of the person's, it is ours.")
	r.Write(filepath.Join(r.Home, ".claude/settings.json"), "{}")
	claude = r.Claude()
	claude.Ask("again")
	claude.Shows("Opus 5.6 · 3% 13k/400k · $0.0")
}

func TestInstallingTheTapKeepsEveryOtherByte(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const mine = "{\"statusLine\":{\"type\":\"command\",\"command\":\"echo mine\"},\r\n\t\"hooks\":{\"Stop\":[{\"hooks\":[{\"type\":\"command\",\"command\":\"true\"}]}]},\"x\":1}"
	link, target := filepath.Join(r.Home, ".claude/settings.json"), filepath.Join(r.Home, "dot files/settings.json")
	r.Write(target, mine)
	r.Run("chmod", "640", target)
	r.Run("sh", "-c", `mkdir -p ~/.claude && ln -s "$0" "$1"`, target, link)
	for range 2 {
		r.Run("agent-hud", "install", "claude", "--statusline")
	}
	if got := r.Read(link); !strings.HasSuffix(got, strings.SplitN(mine, ",\r\n", 2)[1]) || strings.Count(got, "agent-hud-hook") != 1 {
		t.Errorf("settings: %s", got)
	}
	claude := r.Terminal().Claude("claude")
	claude.Ask("hello")
	claude.Shows("  mine")
	r.Reports(rig.Fields{"session.cost.source": "reported"})
	claude.Exit()

	r.Run("rm", r.State+"/bin/agent-hud-hook")
	wantText(t, r.Run("sh", "-c", gjson.Get(r.Read(link), "statusLine.command").Str), "mine")
	r.Run("agent-hud", "uninstall", "claude")
	if got, stat := r.Read(target), r.Run("stat", "-c", "%F %a", link, target); got != mine || stat != "symbolic link 777\nregular file 640\n" {
		t.Errorf("settings: %s\n%s", got, stat)
	}

	r.Write(target, mine+",")
	if _, err := r.Try("agent-hud", "install", "claude", "--statusline"); err == nil || !strings.Contains(err.Error(), "line 2") || r.Read(link) != mine+"," {
		t.Errorf("broken settings gave %v", err)
	}
}

func TestCancelledStatusLinesLeaveNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	hud, session := claude.Beside(), claude.SessionID()
	hud.Shows("idle")
	r.Unlink("git")
	for _, slow := range []string{"git", "cgc"} { // for us alone: Claude Code runs git too
		r.Script(slow, "case $(readlink /proc/$PPID/exe) in */agent-hud) exec sleep 600;; esac")
	}
	probes := func() int {
		return len(slices.DeleteFunc(r.Processes(), func(p rig.Process) bool { return p.Args[0] != "sleep" }))
	}
	r.Write("edited", "")
	r.Eventually("the pane to ask git", func() bool { return probes() == 1 })
	for range 100 {
		cmd := r.Command("timeout", "-s", "KILL", "--foreground", "0.01", "agent-hud", "statusline")
		cmd.Stdin = strings.NewReader(`{"session_id":"` + session + `"}`)
		_ = cmd.Run()
		r.Write("edited", "again")
	}
	if got := probes(); got > 1 {
		t.Errorf("%d probes at once", got)
	}
	hud.Press("q")
	r.Eventually("all of ours to end", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool {
			return p.Args[0] == "sleep" || strings.HasSuffix(p.Args[0], "agent-hud") && !slices.Contains(p.Args, "monitor")
		})
	})
}

func TestTheLayoutOutlastsThePaneAndTheMouseWorks(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(".agent-hud.toml", "[display]\nhidden = [\"Graph\"]\n")
	claude := r.Claude()
	claude.Ask("read it", read(r, "README.md"))
	hud := claude.Beside()
	// Whatever takes a line must be there before a click, or the rows move under it.
	hud.Shows("idle", "Done: read it", "1 changed", "effort", "$0.0", "README.md")
	hud.Lacks("Graph")
	hud.Click("README.md")
	hud.Shows("esc back", "Read 1")
	hud.Press("K", "K", "K", "K", "Escape")
	hud.Shows("? help", "Context")
	hud.Click("Tools")
	hud.Lacks("README.md")

	r.Kill(hud.PID())
	claude.Ask("once more")
	hud = claude.Beside()
	hud.Shows("Tools", "Context")
	if screen := hud.Screen(); strings.Contains(screen, "README.md") || strings.Index(screen, "Tools") > strings.Index(screen, "Context") {
		t.Errorf("the layout was lost:\n%s", screen)
	}
}
