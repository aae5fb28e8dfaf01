//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestEachWayOfInstallingWorksFromAnEmptyHome(t *testing.T) {
	t.Parallel()
	caches, err := exec.Command("go", "env", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	// Each unpacks into $0, given $1 for the repository, and prints where the program and its man page are.
	for name, script := range map[string]string{
		"archive": `(cd "$1/dist" && sha256sum --quiet -c checksums.txt) && tar -xzf "$1"/dist/*_linux_$2.tar.gz -C "$0" && echo agent-hud share`,
		"deb":     `dpkg-deb -x "$1"/dist/*_linux_$2.deb "$0" && echo usr/bin/agent-hud usr/share`,
		"clone": `git -c safe.directory='*' clone -q "file://$1" "$0/src" && cd "$0/src" &&
			PATH="$3/bin:$PATH" GOMODCACHE=$4 GOCACHE=$5 make -s install PREFIX="$0" && echo bin/agent-hud share`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.AddPi(rig.PiVersions[0])
			prefix := filepath.Join(r.Home, "my tools")
			r.State = filepath.Join(r.Home, "my state")
			r.Setenv("AGENT_HUD_HOME", r.State)
			r.Run("mkdir", prefix)
			parts := strings.Fields(r.Run("sh", slices.Concat([]string{"-c", script, prefix, rig.Source(""), runtime.GOARCH}, strings.Fields(string(caches)))...))
			r.Unlink("agent-hud")
			r.Link("agent-hud", filepath.Join(prefix, parts[0]))
			wantText(t, r.Read(filepath.Join(prefix, parts[1], "man/man1/agent-hud-doctor.1")), "say how to fix")
			wantText(t, r.Run("bash", "-c", `. "$0" && complete -p agent-hud`, filepath.Join(prefix, parts[1], "bash-completion/completions/agent-hud")), "agent-hud")
			lackText(t, r.Run("agent-hud", "--version"), "devel")
			wantText(t, r.Run("find", prefix, "-name", "LICENSE.*", "-exec", "cat", "{}", "+"), "Zachary Rice", "pi-ai")

			terminal := r.Terminal()
			terminal.Run("agent-hud demo")
			terminal.Shows("demo", "Tools")
			terminal.Press("q")
			r.Run("agent-hud", "install")
			r.Run("cmp", filepath.Join(prefix, parts[0]+"-hook"), r.State+"/bin/agent-hud-hook")
			r.Terminal().Claude("claude").Beside().Shows("idle")
			r.Terminal().Pi("pi").Beside().Shows("idle", "Mock 1")
		})
	}
}

func TestUninstallLeavesOtherConfigDirectoriesAsTheyWere(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	claudeDir, piDir := r.SecondAccount(), filepath.Join(r.Home, "pi 工作")
	r.Run("mv", r.PiFile(""), piDir)
	r.Setenv("CLAUDE_CONFIG_DIR", claudeDir)
	r.Setenv("PI_CODING_AGENT_DIR", piDir)
	const mine = "{\r\n\t\"statusLine\": {\"type\": \"command\", \"command\": \"echo mine\"}\r\n}"
	r.Write(claudeDir+"/settings.json", mine)
	piSettings := r.Read(piDir + "/settings.json")

	r.Run("agent-hud", "install", "--statusline")
	r.Run("agent-hud", "install", "--statusline")
	if r.Read(piDir+"/settings.json") != piSettings {
		t.Error("pi's settings changed")
	}
	claude, pi := r.Terminal().Claude("claude"), r.Terminal().Pi("pi")
	claude.Shows("mine")
	claude.Beside().Shows("idle")
	pi.Beside().Shows("idle")
	claude.Exit()
	r.Kill(pi.PID())

	r.Run("agent-hud", "uninstall")
	if got := r.Read(claudeDir + "/settings.json"); got != mine {
		t.Errorf("settings: %q", got)
	}
	if _, err := os.Stat(piDir + "/extensions/agent-hud"); err == nil {
		t.Error("the extension is still there")
	}
	claude.Pane.Claude("claude").Ask("anyone there?")
	r.Terminal().Pi("pi").Ask("or here?")
	r.Eventually("nothing of ours to run", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool { return strings.HasPrefix(filepath.Base(p.Args[0]), "agent-hud") })
	})
}

func TestAMovedOrUpgradedBinaryBreaksNoHook(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	mine := filepath.Join(r.Home, "agent-hud")
	r.Run("sh", "-c", `cp "$0" "$1.v1" && ln -s "$1.v1" "$1"`, rig.Binary(), mine)
	r.Run(mine, "install", "claude")
	headless(r, "by another build", "agent-hud", "run", "claude")
	awaitUpkeep(r)
	report, _ := r.Try(mine, "doctor")
	wantText(t, report, "hooks run the full agent-hud, which is slower")
	skills, _ := filepath.Glob(dataDir(r, r.State) + "/claude/installed/*/plugin/skills/cgc-routing/SKILL.md")
	r.Write(skills[0], "as an older version wrote it")

	r.Run("sh", "-c", `head -c 4000000 "$0" > "$0.v2" && ln -sf "$0.v2" "$0"`, mine)
	headless(r, "half upgraded", "claude")
	awaitUpkeep(r)
	r.Run("cmp", mine+".v1", r.State+"/bin/agent-hud")
	r.Run("sh", "-c", `(cat "$0.v1"; echo newer) > "$0.v2"`, mine)
	r.Run("cp", rig.HookBinary(), r.Home)
	headless(r, "upgraded", "claude")
	awaitUpkeep(r)
	r.Run("cmp", rig.HookBinary(), r.State+"/bin/agent-hud-hook")
	r.Run("cmp", mine, r.State+"/bin/agent-hud")
	lackText(t, r.Read(skills[0]), "older version")

	r.Run("mv", mine, mine+".moved")
	claude := r.Terminal().Claude("claude")
	claude.Ask("read it", read(r, "README.md"))
	claude.Beside().Shows("README.md")
	lackText(t, claude.Screen(), "error")
}

// awaitUpkeep waits for the work that a session's start left to a detached process.
func awaitUpkeep(r *rig.Rig) {
	r.Eventually("upkeep to end", func() bool {
		return !slices.ContainsFunc(r.Processes(), func(p rig.Process) bool {
			return slices.Contains(p.Args, "upkeep") || slices.Contains(p.Args, "catch-up")
		})
	})
}

func TestDoctorNamesEachFix(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "locking")
	r.AddPi(rig.PiVersions[0])
	fails := func(texts ...string) {
		t.Helper()
		out, err := r.Try("agent-hud", "doctor")
		if wantText(t, out, texts...); err == nil {
			t.Errorf("it passed:\n%s", out)
		}
	}
	early := r.Terminal().Claude("claude")
	fails("FAIL  claude    the plugin is not installed", "→ agent-hud install claude", "FAIL  pi", "→ agent-hud cgc index")
	const rule = `"mcp__plugin_agent-hud_cgc" to permissions.allow`
	wantText(t, r.Run("agent-hud", "install", "--statusline"), rule)
	fails(fmt.Sprint("no hook has come from process ", early.PID), rule)
	early.Exit()

	r.Run("agent-hud", "cgc", "index")
	headless(r, "hello", "claude")
	out := r.Run("agent-hud", "doctor")
	t.Log(out)
	wantText(t, out, "hooks arrive", "status line is tapped", "0.6.13 on", "ok    graph     clean", "ok    mcp", "ok    fifo")
	awaitNoGraphProcess(r)

	holder := r.Command("cgc", "mcp", "start")
	input, _ := holder.StdinPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	r.Eventually("the lock", func() bool { return strings.Contains(r.Read("/proc/locks"), fmt.Sprint(" ", holder.Process.Pid, " ")) })
	r.Write(".agent-hud.toml", "[pane]\nwidth = 3\n")
	r.Run("rm", r.State+"/bin/agent-hud", r.PiFile("extensions/agent-hud/index.ts"))
	r.Write(".claude/settings.json", `{"disableAllHooks": true}`)
	fails("FAIL  config", "pane.width", "FAIL  binary", "disableAllHooks", "extension is damaged", fmt.Sprint("process ", holder.Process.Pid))
	_ = input.Close()
	_ = holder.Wait()

	r.Setenv("TMUX", r.Temp+"/none,1,0")
	r.Setenv("TMUX_PANE", "%0")
	fails("FAIL  terminal")
	r.Setenv("AGENT_HUD_HOME", r.Path("README.md/state"))
	fails("FAIL  fifo")
}
