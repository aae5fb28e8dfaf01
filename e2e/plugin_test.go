//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"agent-hud/e2e/rig"
	"agent-hud/internal/store"
)

// dataDir is the data directory that belongs to a state directory.
func dataDir(r *rig.Rig, state string) string {
	return filepath.Join(r.Home, ".local/share/agent-hud", store.Key(state))
}

func deleteState(r *rig.Rig) {
	r.Eventually("the state directory to go", func() bool { return os.RemoveAll(r.State) == nil })
}

func TestRunKeepsThePluginOfARunningAgent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Terminal().Claude("agent-hud run claude")
	claude.Beside().Shows("idle")
	awaitUpkeep(r)
	deleteState(r)

	plugins := dataDir(r, r.State) + "/claude/run"
	r.Run("sh", "-c", `mkdir "$0/unused" && touch -t 202001010000 "$0"/* && mkdir "$0/recent"`, plugins)
	claude.Ask("read it", read(r, "README.md"))
	r.Run("env", "CGC_GUIDANCE_ROUTING_SKILL=0", "agent-hud", "run", "claude", "--version")
	left := r.Run("ls", plugins)
	lackText(t, left, "unused")
	wantText(t, left, "recent")
	claude.Ask("still there?")
	claude.Lacks("Plugin directory", "hook failed")
}

func TestUninstallLeavesARunningAgentSilent(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("agent-hud", "install", "claude")
	claude := r.Terminal().Claude("claude")
	claude.Beside().Shows("idle")
	awaitUpkeep(r)
	r.Run("agent-hud", "uninstall", "claude")
	claude.Ask("read it", read(r, "README.md"))
	claude.Lacks("Plugin directory", "hook failed")
	// The index of past sessions is the user's, and stays.
	if files := r.Run("find", dataDir(r, r.State), "!", "-type", "d", "!", "-path", "*/history/*"); files != "" {
		t.Errorf("uninstall left %s", files)
	}
}

func TestAPluginInTheStateDirectoryMovesOut(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(*rig.Rig){
		"at a start": func(r *rig.Rig) {
			early := r.Terminal().Claude("claude")
			early.Beside().Shows("idle")
			awaitUpkeep(r)
			early.Ask("from the old place")
			early.Beside().Shows("idle", "from the old place")
			early.Lacks("Plugin directory", "hook failed")
			early.Exit()
		},
		"by an install": func(r *rig.Rig) { r.Run("agent-hud", "install", "claude") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			settings, data := r.Home+"/.claude/settings.json", dataDir(r, r.State)
			const mine = `{"env":{"MINE":"kept"}}`
			r.Write(settings, mine)
			r.Run("agent-hud", "install", "claude")
			r.Run("sh", "-c", `mkdir -p "$1/claude" && mv "$0/claude/installed" "$1/claude" && for f in "$2"/settings.json "$2"/plugins/*.json; do
				text=$(sed "s|$0|$1|g" "$f") && printf %s "$text" > "$f"; done`, data, r.State, r.Home+"/.claude")
			wantText(t, r.Read(settings), r.State)

			move(r)
			lackText(t, r.Read(settings), r.State)
			claude := r.Terminal().Claude("claude")
			claude.Beside().Shows("idle")
			awaitUpkeep(r)
			deleteState(r)
			claude.Ask("read it", read(r, "README.md"))
			claude.Lacks("Plugin directory", "hook failed")
			claude.Exit()

			r.Run("agent-hud", "uninstall", "claude")
			if got := r.Read(settings); got != mine {
				t.Errorf("settings after uninstall: %s", got)
			}
			if left, _ := filepath.Glob(data + "/claude/installed/*"); len(left) > 0 {
				t.Errorf("uninstall left %v", left)
			}
		})
	}
}
