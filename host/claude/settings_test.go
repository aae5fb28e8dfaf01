package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// inHomeWith makes a scratch home that holds one file, and returns the home.
func inHomeWith(t *testing.T, name, content string) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv(configDirEnv, "")
	t.Setenv(store.HomeEnv, t.TempDir())
	if err := store.WriteFile(filepath.Join(home, name), []byte(content)); err != nil {
		t.Fatal(err)
	}
	return home
}

func TestRunTapsOnlyAStatusLineThatItCanRead(t *testing.T) {
	for content, want := range map[string]string{
		`{"statusLine":{"command":"first"},"statusLine":{"command":"last"}}`: "last",
		`{"statusLine":{"command":"mine"},}`:                                 "",
		"\xfe\xff\x00{\x00}":                                                 "",
	} {
		t.Chdir(inHomeWith(t, ".claude/settings.local.json", content))
		flag, err := tapFlag(".", nil)
		if err != nil || (len(flag) == 0) != (want == "") {
			t.Fatalf("%q gives %q, %v", content, flag, err)
		}
		if want == "" {
			if cause := (Host{}).Check().StatusLineProblem.Cause; !strings.Contains(cause, "settings.local.json is not") {
				t.Errorf("of %q, Check says %q", content, cause)
			}
		} else if tap := host.ReadJSON(strings.TrimPrefix(flag[0], "--settings=")).Get("statusLine.command").Str; parseStatusLine(tap).user != want {
			t.Errorf("%q is tapped as %q", content, tap)
		}
	}
}

func TestAStatusLineThatCouldNotBeRestoredIsNotTapped(t *testing.T) {
	inHomeWith(t, ".claude/settings.json", "{\"statusLine\":{\"command\":\"echo caf\xe9\"}}")
	if _, err := (Host{}).Install(config.Load(""), true); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestListingServersTakesMemoryInProportion(t *testing.T) {
	const size = 4 << 20
	for _, content := range []string{
		`{"mcpServers":{"a":{"args":[` + strings.Repeat("1,", size/2) + `1]}}}`,
		`{"projects":{"/p":{"disabledMcpServers":[` + strings.Repeat("1,", size/2) + `1]}}}`,
		strings.Repeat(`{"projects":`, size/12),
	} {
		rec := registry.Record{Root: "/p", Dir: "/p", Env: map[string]string{"HOME": inHomeWith(t, ".claude.json", content)}}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Host{}.MCPServers(rec)
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 3*size {
			t.Errorf("%.40s… took %d MiB", content, spent>>20)
		}
	}
}

func TestTheWindowFollowsArgumentsAndManagedSettings(t *testing.T) {
	const given = `--settings {"autoCompactWindow":150000}`
	for _, c := range []struct {
		args, managedFile string
		want              windowSettings
	}{
		{want: windowSettings{compactAt: 100_000, longContext: true}},
		{args: "--model sonnet hello[1m]", want: windowSettings{compactAt: 100_000}},
		{args: "--setting-sources project,local", want: windowSettings{}},
		{args: "--setting-sources= --model=opus[1m]", want: windowSettings{longContext: true}},
		{args: given, want: windowSettings{compactAt: 150_000, longContext: true}},
		{args: "--settings=managed-settings.d/off.txt", managedFile: "managed-settings.d/off.txt", want: windowSettings{compactAt: 300_000, longContext: true, manual: true}},
		{args: given, managedFile: "managed-settings.json", want: windowSettings{compactAt: 300_000, longContext: true, manual: true}},
		{args: given, managedFile: "managed-settings.d/a.json", want: windowSettings{compactAt: 300_000, longContext: true, manual: true}},
	} {
		home, dir := inHomeWith(t, ".claude/settings.json", `{"autoCompactWindow":100000,"model":"opus[1m]"}`), t.TempDir()
		if c.managedFile != "" {
			if err := store.WriteFile(filepath.Join(dir, c.managedFile), []byte(`{"autoCompactWindow":300000,"autoCompactEnabled":false}`)); err != nil {
				t.Fatal(err)
			}
		}
		rec := registry.Record{Dir: dir, Env: map[string]string{"HOME": home}}
		if got := readWindowSettings(rec, strings.Fields(c.args), dir, host.NoBudget); got != c.want {
			t.Errorf("%q with %q: got %+v, want %+v", c.args, c.managedFile, got, c.want)
		}
	}
}

func TestAUserStateOverTheBudgetIsNotRead(t *testing.T) {
	dir := t.TempDir()
	rec := registry.Record{Env: map[string]string{configDirEnv: dir}}
	const state = `{"autoCompactEnabled":false}`
	if err := os.WriteFile(userStatePath(rec.Env), []byte(state), 0o600); err != nil {
		t.Fatal(err)
	}
	for budget, want := range map[int64]bool{int64(len(state)): true, int64(len(state)) - 1: false} {
		if got := readWindowSettings(rec, nil, dir, budget).manual; got != want {
			t.Errorf("with a budget of %d, manual is %v", budget, got)
		}
	}
}
