package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agent-hud/host"
	"agent-hud/host/hosttest"
	"agent-hud/internal/config"
	"agent-hud/internal/registry"
)

const usersGroup = `{"hooks":[{"type":"command","command":"say done"}]}`

// homeWith makes a directory of Codex's whose two files of settings are links.
func homeWith(t *testing.T, hooks, settings string) (read func() [2]string) {
	home, dotfiles := t.TempDir(), t.TempDir()
	t.Setenv(homeEnv, home)
	t.Setenv("AGENT_HUD_HOME", t.TempDir())
	t.Setenv("CGC_EXECUTABLE", "/bin/sh") // It only has to be there.
	names := []string{"hooks.json", "config.toml"}
	for i, content := range []string{hooks, settings} {
		hosttest.Append(t, filepath.Join(dotfiles, names[i]), content)
		check(t, os.Symlink(filepath.Join(dotfiles, names[i]), filepath.Join(home, names[i])))
	}
	return func() (contents [2]string) {
		for i, name := range names {
			content, err := os.ReadFile(filepath.Join(dotfiles, name))
			check(t, err)
			contents[i] = string(content)
		}
		return contents
	}
}

func take(t *testing.T, plan func() ([]host.Step, error)) {
	steps, err := plan()
	check(t, err)
	for _, step := range steps {
		check(t, step.Do(t.Context()))
	}
}

func install() ([]host.Step, error) { return Host{}.Install(config.Default(), false) }

func TestUninstallLeavesTheSettingsAsFound(t *testing.T) {
	for _, files := range [][2]string{
		{"{}", ""},
		{`{"hooks": {}}`, `model = "x"`},
		{`{"hooks": {"Stop": [ ]}}`, "# mine\nmodel = \"x\"\n\n\n"},
		{"\uFEFF{\r\n  \"hooks\": {\r\n    \"Stop\": [\r\n      " + usersGroup + "\r\n    ]\r\n  }\r\n}\r\n", "\uFEFF[mcp_servers.docs]\r\ncommand = 'docs' # mine\r\n"},
	} {
		read := homeWith(t, files[0], files[1])
		take(t, install)
		if now := read(); !strings.Contains(now[0], pidEnv) || !strings.Contains(now[1], host.WiredFlag) {
			t.Errorf("installed, the files are %q", now)
		}
		take(t, Host{}.Uninstall)
		hosttest.Equal(t, "the files", read(), files)
	}
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	read := homeWith(t, "{}", "a = 1\n")
	take(t, install)
	const later = "\n# mine\n[tui]\nanimations = false\n"
	hosttest.Append(t, settingsPath(environment()), "\n[mcp_servers.cgc.tools.find_code]\napproval_mode = \"approve\"\n"+later)
	hooks, err := readHooks()
	check(t, err)
	hooks.Set(strings.TrimSuffix(hooks.Get("hooks", "Stop").Raw, "]")+","+usersGroup+"]", "hooks", "Stop")
	check(t, hooks.Write())
	take(t, Host{}.Uninstall)
	hosttest.Equal(t, "the files", read(), [2]string{`{"hooks": {"Stop": [` + usersGroup + `]}}`, "a = 1\n" + later})
}

func TestInstallRefusesSettingsThatItWouldBreak(t *testing.T) {
	for _, files := range [][2]string{{"{", ""}, {`{"hooks":[]}`, ""}, {`{"hooks":{"Stop":1}}`, ""}, {"{}", "model ="}, {"{}", "mcp_servers = {}"}} {
		homeWith(t, files[0], files[1])
		if _, err := install(); err == nil {
			t.Errorf("%q was accepted", files)
		}
	}
}

func TestTheUsersHooksKeepTheirPlaceAndOursAwaitReview(t *testing.T) {
	const settings = "[mcp_servers.graph]\ncommand = 'cgc'\n"
	read := homeWith(t, `{"hooks":{"Stop":[`+usersGroup+`]}}`, settings)
	take(t, install)
	hooks, err := readHooks()
	check(t, err)
	hosttest.Equal(t, "the first group", hooks.Get("hooks", "Stop").Get("0").Raw, usersGroup)
	hosttest.Equal(t, "config.toml beside a graph server of the user's", read()[1], settings)
	hosttest.Equal(t, "a review is pending", Host{}.Check().PendingReview != "", true)

	for _, event := range hookEvents {
		place, group := hooks.ourGroup(event)
		key := fmt.Sprintf("%s:%s:%d:0", hooksPath(), snakeCase(event), place)
		hosttest.Append(t, settingsPath(environment()), fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", key, hashOf(event, group)))
	}
	hosttest.Equal(t, "the review after trust", Host{}.Check().PendingReview, "")
	t.Setenv("AGENT_HUD_HOME", t.TempDir())
	take(t, install)
	hosttest.Equal(t, "a review of changed hooks is pending", Host{}.Check().PendingReview != "", true)

	launch, err := Host{}.Launch([]string{"-m", "exec", "resume"}, config.Default())
	check(t, err)
	hosttest.Equal(t, "the command beside an installation", launch.Command, []string{"codex", "--no-daemon", "-m", "exec", "resume"})
}

func TestOnlySessionsAreWired(t *testing.T) {
	homeWith(t, "{}", "")
	for line, want := range map[string][2]bool{"": {true, true}, "resume --last": {true, true}, "-m x exec hi": {true, false}, "mcp list": {false, false}} {
		launch, err := Host{}.Launch(strings.Fields(line), config.Default())
		check(t, err)
		hosttest.Equal(t, "wired and interactive for "+line, [2]bool{slices.Contains(launch.Command, "-c"), launch.Interactive}, want)
	}
}

func TestUninstallKeepsLaterLinesApartFromEarlierOnes(t *testing.T) {
	for _, later := range []string{"  [tui]\n  animations = false\n", "# later\n"} {
		read := homeWith(t, "{}", "# mine")
		take(t, install)
		hosttest.Append(t, settingsPath(environment()), later)
		take(t, Host{}.Uninstall)
		hosttest.Equal(t, "config.toml", read()[1], "# mine\n"+later)
	}
}

func TestInstallRefusesABrokenLink(t *testing.T) {
	for _, name := range []string{"hooks.json", "config.toml"} {
		homeWith(t, "{}", "")
		check(t, os.Remove(host.RealDir(filepath.Join(codexHome(environment()), name))))
		if _, err := install(); err == nil || !strings.Contains(err.Error(), "broken link") {
			t.Errorf("a broken link as %s gave the error %v", name, err)
		}
	}
}

// Codex merges tables key by key, as `codex mcp list` shows.
func TestALaterLayerChangesOnlyTheSettingsThatItNames(t *testing.T) {
	homeWith(t, "{}", "[mcp_servers]\noff = {command = 'off', enabled = false}\na = {command = 'a', args = ['1']}\nb = {command = 'b', args = ['1']}\n")
	rec := registry.Record{Dir: t.TempDir(), Env: environment()}
	hosttest.Append(t, filepath.Join(rec.Dir, ".codex/config.toml"), "[mcp_servers]\noff.args = ['2']\na.args = ['2']\nb.command = 'other'\n")
	var commands [][]string
	for _, server := range (Host{}).MCPServers(rec) {
		commands = append(commands, server.Command)
	}
	hosttest.Equal(t, "the servers", commands, [][]string{{"a", "2"}, {"other", "1"}})
}

func TestTheGraphServerIsAddedOnlyWithCGC(t *testing.T) {
	read := homeWith(t, "{}", "a = 1\n")
	hasServer := func() (installed, underRun, advised bool) {
		launch, err := Host{}.Launch([]string{"exec", "hi"}, config.Default())
		check(t, err)
		return strings.Contains(read()[1], serverTable), strings.Contains(fmt.Sprint(launch.Command), serverTable), len(Host{}.Check().Advice) > 0
	}
	take(t, install)
	hosttest.Equal(t, "with cgc", fmt.Sprint(hasServer()), "true false false")
	t.Setenv("CGC_EXECUTABLE", "/no/cgc")
	take(t, install)
	hosttest.Equal(t, "without cgc", fmt.Sprint(hasServer()), "false false false")
	t.Setenv("CGC_EXECUTABLE", "/bin/sh")
	hosttest.Equal(t, "with cgc installed since", fmt.Sprint(hasServer()), "false true true")
}
