//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"

	"agent-hud/e2e/rig"
)

// Claude Code 2.1.240 rejects a file of hooks that has an event which it does not know.
func TestAnOlderClaudeCodeFeedsAPane(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	use := func(pattern string) {
		programs, _ := filepath.Glob(rig.Source(pattern))
		if len(programs) == 0 {
			t.Fatalf("there is no %s; `make e2e` installs it", pattern)
		}
		r.Unlink("claude")
		r.Link("claude", programs[0])
	}
	r.Run("agent-hud", "install", "claude")
	newer, _ := filepath.Glob(dataDir(r, r.State) + "/claude/installed/*/plugin/hooks/newer.json")

	use(".tools/oldclaude/node_modules/@anthropic-ai/claude-code-linux-*/claude")
	report, _ := r.Try("agent-hud", "doctor")
	wantText(t, report, "claude 2.1.240; the oldest tested is", "FAIL  claude    the plugin failed to load")
	for _, start := range []string{"agent-hud run claude", "claude"} {
		claude := r.Terminal().Claude(start)
		claude.Ask("read it with "+start, read(r, "README.md"))
		claude.Beside().Shows("idle", "README.md")
		awaitUpkeep(r)
	}
	wantText(t, r.Run("agent-hud", "doctor"), "ok    claude    hooks arrive")
	lackText(t, r.Read(newer[0]), "Interrupt")

	use(".tools/bin/claude")
	headless(r, "upgraded", "claude")
	awaitUpkeep(r)
	wantText(t, r.Read(newer[0]), "Interrupt", "PostModelSwitch")
}
