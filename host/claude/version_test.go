package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/store"
)

func TestThePluginHasOnlyTheEventsThatAVersionKnows(t *testing.T) {
	for version, want := range map[string]string{
		"2.1.240": `[]`,
		"2.1.251": `["PostModelSwitch"]`,
		"2.1.358": `["Interrupt","PostModelSwitch"]`,
		"":        `["Interrupt","PostModelSwitch"]`,
	} {
		p := newPlugin(config.Default(), version)
		if got := gjson.Get(p[newerHooksPath], "hooks.@keys").Raw; got != want {
			t.Errorf("%q gets %s, want %s", version, got, want)
		}
		if p[hooksPath] != newPlugin(config.Default(), Host{}.OldestTested())[hooksPath] {
			t.Errorf("%q gets hooks that a downgrade would lose", version)
		}
	}
}

func TestTheProgramIsAskedForItsVersionOnlyAfterAChange(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(store.HomeEnv, t.TempDir())
	t.Setenv("PATH", dir)
	program, log := filepath.Join(dir, "claude"), filepath.Join(dir, "claude.log")
	install := func(prints string) {
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho >> \"$0.log\"; echo "+prints+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	want := func(seen, version string, asks int) {
		t.Helper()
		got := versionOnPath(seen)
		if calls, _ := os.ReadFile(log); got != version || len(calls) != asks {
			t.Errorf("got %q after %d asks, want %q after %d", got, len(calls), version, asks)
		}
	}
	install("$SHIMMED")
	t.Setenv("SHIMMED", "2.1.358")
	want("", "2.1.358", 1)
	want("2.1.358", "2.1.358", 1)
	t.Setenv("SHIMMED", "2.1.240")
	want("2.1.240", "2.1.240", 2)
	install("nonsense and more")
	want("", "", 3)
	want("", "", 3)
}

func TestAdviceNamesTheRuleAndTheSandboxSettingUntilTheUserDecides(t *testing.T) {
	const rule, sandbox = `"mcp__plugin_agent-hud_cgc" to permissions.allow`, "sandbox.excludedCommands"
	for content, want := range map[string][2]bool{
		`{"permissions":{"allow":["mcp__cgc"]}}`:                                            {true, false},
		`{"permissions":{"allow":["mcp__plugin_agent-hud_cgc"]}}`:                           {false, false},
		`{"permissions":{"deny":["mcp__plugin_agent-hud_cgc"]},"sandbox":{"enabled":true}}`: {false, true},
		`{"sandbox":{"enabled":true,"excludedCommands":["git","agent-hud cgc analyze *"]}}`: {true, false},
	} {
		path := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := jsonfile.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		advice := fmt.Sprint(graphAdvice([]*jsonfile.File{file}))
		if got := [2]bool{strings.Contains(advice, rule), strings.Contains(advice, sandbox)}; got != want {
			t.Errorf("%s: %s", content, advice)
		}
	}
}
