//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
)

// The fixtures are what version 54c8e4b installed, when there was only agent-hud. The test begins
// once that version's hook has replaced its copy with today's agent-hud.
func TestAnInstallationWithOneProgramMovesToTheHookProgram(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	r.Run("agent-hud", "install")
	marketplaces, _ := filepath.Glob(dataDir(r, r.State) + "/claude/installed/*")
	hookProgram := r.State + "/bin/agent-hud-hook"
	hooks, settings := marketplaces[0]+"/plugin/hooks/hooks.json", r.Home+"/.claude/settings.json"
	extension := r.PiFile("extensions/agent-hud")
	paths := strings.NewReplacer("$STATE", r.State, "$MARKETPLACE", marketplaces[0])
	for _, path := range []string{hooks, settings, extension + "/index.ts", extension + "/link.ts"} {
		r.Write(path, paths.Replace(r.Read(rig.Source("e2e/testdata/wired-to-agent-hud/"+filepath.Base(path)+".txt"))))
	}
	r.Run("rm", hookProgram)
	oldSettings := r.Read(settings)

	startBoth := func(prompt string) {
		claude, pi := r.Terminal().Claude("claude"), r.Terminal().Pi("pi")
		claude.Ask(prompt + " for Claude")
		claude.Shows("  mine")
		claude.Beside().Shows("idle", prompt)
		pi.Ask(prompt + " for pi")
		pi.Beside().Shows("idle", prompt)
		awaitUpkeep(r)
	}
	startBoth("first")
	r.Run("cmp", rig.HookBinary(), hookProgram)
	lackText(t, r.Read(hooks), `/bin/agent-hud"`)
	wantText(t, r.Read(hooks), "trap ")
	upgraded := r.Read(settings)
	r.Write(settings, oldSettings)
	r.Run("agent-hud", "install", "claude", "--statusline")
	if want := r.Read(settings); upgraded == oldSettings || gjson.Get(upgraded, "statusLine").Raw != gjson.Get(want, "statusLine").Raw {
		t.Errorf("settings:\n got %s\nwant %s", upgraded, want)
	}

	startBoth("second")
	if !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool { return slices.Equal(p.Args, []string{hookProgram, "hook", "pi"}) }) {
		t.Error("pi does not run the hook program")
	}
	// With the full program away, only the hook program can serve.
	r.Run("rm", r.State+"/bin/agent-hud")
	headless(r, "third", "claude")
	wantText(t, r.Run("sh", "-c", `cat "$0"/sessions/*/journal`, r.State), `"third"`)
}
