package binary

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agent-hud/internal/store"
)

func TestTheCopiesAlwaysHaveOneVersion(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	dir := t.TempDir()
	if err := store.Save(originalRecord(), filepath.Join(dir, mainName)); err != nil {
		t.Fatal(err)
	}
	const gone, broken = "gone", "broken"
	for i, step := range []struct {
		name       string
		main, hook string // the versions of the originals
		want       string
		wantLink   bool
	}{
		{"only agent-hud", "1", gone, "1", true},
		{"the hook program arrives", "1", "1", "1", false},
		{"both are upgraded", "2", "2", "2", false},
		{"the hook program is upgraded first", "2", "3", "2", false},
		{"agent-hud is half written", broken, "3", "2", false},
		{"the upgrade ends", "3", "3", "3", false},
		{"agent-hud is upgraded first", "4", "3", "4", true},
		{"the hook program is half written", "4", broken, "4", true},
		{"that upgrade ends", "4", "4", "4", false},
		{"both are removed", gone, gone, "4", false},
	} {
		for name, version := range map[string]string{mainName: step.main, hookName: step.hook} {
			path, script := filepath.Join(dir, name), "#!/bin/sh\necho "+name+" version "+version
			if version == broken {
				script = "#!/bin/sh\nexit 2"
			}
			_ = os.Remove(path)
			if version == gone {
				continue
			}
			if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
			_ = os.Chtimes(path, time.Time{}, time.Unix(int64(1000*(i+1)), 0))
		}
		if err := Refresh(); (err != nil) != (step.main == broken) {
			t.Errorf("%s: Refresh gave %v", step.name, err)
		}
		main, _ := VersionOf(t.Context(), Path())
		hook, _ := VersionOf(t.Context(), HookPath())
		if main != step.want || hook != step.want || HookIsLink() != step.wantLink {
			t.Errorf("%s: agent-hud is %q, the hook %q, a link: %v", step.name, main, hook, HookIsLink())
		}
	}
}

func TestCopiesThatAreUpToDateAreNotRun(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	dir := t.TempDir()
	ran := filepath.Join(dir, "ran")
	for _, name := range []string{mainName, hookName} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n: > '"+ran+"'; echo version 1"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	refreshRuns := func() bool {
		if err := copyBoth(filepath.Join(dir, mainName)); err != nil {
			t.Fatal(err)
		}
		return os.Remove(ran) == nil
	}
	if !refreshRuns() || refreshRuns() {
		t.Error("the programs should be run for the first copy, and not again")
	}
	if _ = os.Remove(HookPath()); !refreshRuns() || HookMissing() {
		t.Error("a deleted copy did not come back")
	}
}

func TestAMissingOriginalIsNotSoughtInTheWorkingDirectory(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	installed, project := t.TempDir(), t.TempDir()
	for _, path := range []string{filepath.Join(installed, mainName), filepath.Join(project, hookName)} {
		if err := os.WriteFile(path, []byte("#!/bin/sh\necho "+filepath.Base(path)+" version 1"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := copyBoth(filepath.Join(installed, mainName)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(project)
	t.Setenv("PATH", project)
	if err := copyBoth(filepath.Join(installed, "deleted")); err == nil || !HookIsLink() {
		t.Errorf("got %v; the hook is a link: %v", err, HookIsLink())
	}
}
