package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"
)

func load(t *testing.T, user, project string, env map[string]string) Config {
	t.Helper()
	dir := t.TempDir()
	for path, content := range map[string]string{"agent-hud/config.toml": user, "repo/" + ProjectFile: project} {
		path = filepath.Join(dir, path)
		if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return LoadEnv(filepath.Join(dir, "repo"), func(name string) string {
		if name == "XDG_CONFIG_HOME" {
			return dir
		}
		return env[name]
	})
}

func TestEachLayerOverridesTheOneBelow(t *testing.T) {
	got := load(t,
		"display.theme = 'light'\npane.width = 30\ncgc.timeoutMs = 5000\nguidance.routingSkill = true",
		"pane.width = 50\nguidance.routingSkill = true",
		map[string]string{"CGC_GUIDANCE_ROUTING_SKILL": "0"})
	want := Default()
	want.Display.Theme, want.Pane.Width, want.CGC.Timeout, want.Guidance.RoutingSkill = "light", 50, 5*time.Second, false
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFileAsWindowsSavesIt(t *testing.T) {
	got := load(t, "\uFEFF[Display]\r\nTheme = \"Light\"\r\n", "", nil)
	if got.Display.Theme != "light" || got.Problems != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRefusedValueIsNamedAndTheLayerBelowHolds(t *testing.T) {
	for project, problem := range map[string]string{
		"pane.width = 'wide'":            "pane.width must be a whole number from 20 to 200",
		"pane.wdth = 50":                 `unknown key "pane.wdth"`,
		"pane.width = 50\nhunter2":       "line 2",
		"cgc.executable = '/bin/sh'":     "only your own config.toml may set cgc.executable",
		"[LIFECYCLE]\nautocreate = true": "only your own config.toml may set lifecycle.autoCreate",
		strings.Repeat("#", fileLimit+1): "at most 64 KiB",
	} {
		got, want := load(t, "pane.width = 30", project, nil), Default()
		want.Pane.Width, want.Problems = 30, got.Problems
		if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], problem) || !reflect.DeepEqual(got, want) {
			t.Errorf("%.40q: got %+v", project, got)
		}
	}
}

func TestRelativeProgramIsRefused(t *testing.T) {
	if got := load(t, "cgc.executable = './cgc'", "", nil); got.CGC.Executable != "cgc" || len(got.Problems) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestPipeInPlaceOfAFileDoesNotHang(t *testing.T) {
	path := filepath.Join(t.TempDir(), ProjectFile)
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if ReadTOML(path, new(any)) == nil {
		t.Error("no error")
	}
}
