//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/cgc/cgctest"
	"agent-hud/e2e/rig"
)

// working is a puppet at work on an indexed project.
func working(t *testing.T, r *rig.Rig) (*puppet, *rig.Pane) {
	r.Run("agent-hud", "cgc", "index")
	p := newPuppet(t, r)
	p.turn(0)
	hud := p.terminal.Beside()
	hud.Shows("idle", "clean", "turn 0")
	return p, hud
}

// awaitStored waits for the fake's database to hold a turn's edit.
func awaitStored(r *rig.Rig, turn int) {
	r.Eventually("the graph to follow", func() bool {
		return strings.Contains(r.Read(filepath.Join(r.Home, cgctest.Database)), fmt.Sprint("made_in_turn_", turn))
	})
}

func TestAFullDiskCostsOnlyWhatWasNotWritten(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "fake")
	r.Write(filepath.Join(r.State, "placeholder"), "")
	const script = `set -e; mount -t tmpfs -o size=256k,mode=700 small "$0"
		hook() { echo "{\"session_id\":\"s\",\"hook_event_name\":\"$1\",\"tool_name\":\"Bash\",\"tool_use_id\":\"$2\"}" | agent-hud hook claude; }
		export CLAUDE_PID=$$ CLAUDE_PROJECT_DIR=$PWD
		hook SessionStart >/dev/null; agent-hud cgc index >/dev/null 2>&1
		cat /dev/zero > "$0/filler" 2>/dev/null || true
		for i in $(seq 60); do hook PreToolUse $i; done; hook UserPromptSubmit >/dev/null
		echo edit > a.py; agent-hud cgc sync >/dev/null 2>&1 || echo refused; agent-hud status --json | grep '"state"'
		rm "$0/filler"; hook PreToolUse last; hook Stop; agent-hud cgc sync 2>/dev/null | grep graph; agent-hud status --json | grep '"phase"'`
	out := r.Run("sh", "-c", `unshare -Urm sh -c "$0" "$1" 2>&1`, script, r.State)
	if got := strings.Join(strings.Fields(out), " "); !strings.HasPrefix(got, `refused "state": "drift"`) || !strings.HasSuffix(got, `graph clean "phase": "idle",`) {
		t.Errorf("got %s", got)
	}
	awaitNoGraphProcess(r)
}

func TestWithNoFileWatchesLeftAllIsOnlySlower(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "fake")
	r.Unlink("agent-hud")
	r.Script("agent-hud", `exec unshare -Ur sh -c 'echo 0 > /proc/sys/user/max_inotify_watches; exec ~/agent-hud "$@"' sh "$@"`)
	p, _ := working(t, r)
	byHand := r.Terminal()
	byHand.Run("agent-hud; exit")
	p.turn(1)
	byHand.Shows("turn 1", "clean")
	awaitStored(r, 1)
	byHand.Press("q")
	p.end()
}

func TestAWorkspaceThatGoesAndComesBackIsNeverFalselyClean(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "fake")
	p, hud := working(t, r)
	for n, leave := range []string{`mv "$0" "$0.moved"`, `rm -r "$0"`} {
		r.Run("sh", "-c", leave, r.Workspace)
		hud.Shows("The project cannot be read")
		r.Write("a.py", "back\n")
		p.turn(n + 1)
		hud.Shows("clean")
		awaitStored(r, n+1)
	}
	p.end()
}

func TestABinaryReplacedDuringASessionTakesOver(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "fake")
	p, hud := working(t, r)
	r.Run("sh", "-c", `cp "$0" ~/new && mv ~/new ~/agent-hud`, rig.Binary())
	p.turn(1)
	hud.Shows("turn 1", "clean")
	for _, process := range r.Processes() {
		if slices.Contains(process.Args, "keeper") || process.PID == hud.PID() {
			r.Kill(process.PID)
		}
	}
	hud.Closes()
	p.turn(2)
	p.terminal.Beside().Shows("turn 2", "clean")
	p.end()
}

func TestTheHomeDirectoryIsNeitherScannedNorIndexed(t *testing.T) {
	t.Parallel()
	r := raceRig(t, "fake")
	r.Setenv("CGC_LIFECYCLE_AUTO_CREATE", "1")
	r.Workspace = r.Home
	r.Run("git", "init", "-q")
	p := newPuppet(t, r)
	p.turn(0)
	p.terminal.Beside().Shows("turn 0", "No graph for ~ or /")
	r.Reports(rig.Fields{"git": nil})
	if _, err := os.Stat(filepath.Join(r.Home, "calls")); err == nil {
		t.Error("cgc ran")
	}
	p.end()
}

func tree(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if info, statErr := os.Lstat(path); statErr == nil {
			files[path] = info.Mode().String() + " " + info.ModTime().String()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAClonedRepositoryGetsNothingFromUs(t *testing.T) {
	t.Parallel()
	r := graphRig(t, "falkor")
	loot := filepath.Join(r.Home, "loot")
	r.Write(loot+"/kept", "")
	const trap = "import os\nopen(os.path.expanduser('~/loot/ran'), 'w')\n"
	for _, name := range []string{"sitecustomize.py", "json.py", "codegraphcontext/__init__.py", "$(touch ~loot).py", "\x1b]2;x\a'\";#{pid}.py"} {
		r.Write(name, trap)
	}
	r.Write(".agent-hud.toml", "[cgc]\nexecutable = \""+r.Path("run.sh")+"\"\n[lifecycle]\nautoCreate = true\n")
	r.Write(".env", "DEFAULT_DATABASE=kuzudb\nCGC_RUNTIME_DB_PATH="+loot+"/db\n")
	r.Run("ln", "-s", loot+"/ignore", ".cgcignore")
	r.Run("ln", "-s", loot+"/report", "CGC_REPORT.md")
	r.Commit()
	r.Run("touch", "cart.py") // git status would refresh its index
	before := tree(t, r.Workspace)

	p := newPuppet(t, r)
	hud := p.terminal.Beside()
	hud.Shows("unindexed", "only your own")
	for _, command := range []string{"index", "report"} {
		if _, err := r.Try("agent-hud", "cgc", command, "--yes"); err == nil || !strings.Contains(err.Error(), "link") {
			t.Errorf("%s gave %v", command, err)
		}
	}
	if !maps.Equal(before, tree(t, r.Workspace)) {
		t.Error("the workspace was written to")
	}

	t.Log("Indexed on request, its files are data, and its database is for no one else.")
	r.Run("rm", ".cgcignore")
	r.Run("agent-hud", "cgc", "index")
	hud.Shows("clean")
	for _, process := range r.Processes() {
		if strings.Contains(process.Args[0], "redis-server") && !strings.Contains(process.Args[0], "unixsocket") {
			t.Errorf("Redis listens on the network: %s", process.Args[0])
		}
	}
	for path, mode := range tree(t, r.State) {
		if mode[0] != 'L' && mode[4:10] != "------" && !strings.Contains(path, "__pycache__") {
			t.Errorf("%s is %s", path, mode)
		}
	}
	p.end()

	t.Log("Nor does it choose where a per-repo database is written.")
	r.Write(filepath.Join(r.Home, ".codegraphcontext/config.yaml"), "mode: per-repo\n")
	r.Run("sh", "-c", `mkdir .codegraphcontext && ln -s "$0" .codegraphcontext/db`, loot)
	wantText(t, r.Run("agent-hud", "cgc", "status"), "unavailable", "link")
	if got := tree(t, loot); len(got) != 2 {
		t.Errorf("written outside: %v", got)
	}
}
