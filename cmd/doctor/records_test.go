package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agent-hud/host"
	"agent-hud/host/claude"
	"agent-hud/host/pi"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

func TestRecordsThatAreNewToUs(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(store.HomeEnv, t.TempDir())
	const used = `"usage":{"input_tokens":5`
	for name, lines := range map[string][]string{
		"claude.jsonl": {
			`{"type":"assistant","message":{` + used + `,"idle_tokens":0,"server_tool_use":{"code_runs":2},"speed":"turbo","iterations":[{"type":"oracle"}]}}}`,
			`{"type":"assistant","message":{` + used + `,"speed":"turbo"}}}`,
			`{"type":"system","subtype":"recap",` + used + `}}`,
			`{"type":"user","toolUseResult":{` + used + `}}}`,
		},
		"claude/subagents/workflows/w/agent-a.jsonl": {`{"type":"assistant","message":{` + used + `}}}`},
		"claude/subagents/workflows/w/journal.jsonl": {`{"type":"started"}`},
		"claude/judges/j1.jsonl":                     {`{"type":"assistant","message":{` + used + `}}}`},
		"pi.jsonl": {
			`{"type":"message","message":{"role":"assistant","usage":{"input":1,"audio":3,"cost":{"total":1}}}}`,
			`{"type":"recap","usage":{"input":1}}`,
		},
	} {
		if err := store.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "\n")+"\n")); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"claude", "pi"} {
		if err := store.Save(registry.Path(name), registry.Record{ID: name, Host: name, Transcript: filepath.Join(dir, name+".jsonl")}); err != nil {
			t.Fatal(err)
		}
	}
	const advice = "→ tokens and cost may be off"
	wantReport(t, checker{hosts: []host.Host{claude.Host{}, pi.Host{}}}, checker.checkRecords,
		"-- claude session claude has an unknown usage field: server_tool_use.code_runs", advice,
		"-- claude session claude has an unknown type of iteration: oracle", advice,
		"-- claude session claude has a rate that we have no price for: speed turbo", advice,
		"-- claude session claude has tokens in a record that we do not count: system/recap", advice,
		"-- claude session claude has tokens in a file that we do not count: j1.jsonl", advice,
		"-- pi session pi has an unknown usage field: audio", advice,
		"-- pi session pi has tokens in a record that we do not count: recap", advice)
}

func TestNoRecordingHasAnythingNew(t *testing.T) {
	for name, auditor := range map[string]host.Auditor{"claude": claude.Host{}, "pi": pi.Host{}} {
		dir, _ := os.Getwd()
		paths, _ := filepath.Glob(filepath.Join(dir, "../../host", name, "testdata/*/*.jsonl"))
		if len(paths) == 0 {
			t.Fatal("found no recordings of", name)
		}
		for _, path := range paths {
			if base := filepath.Base(path); base != "hooks.jsonl" && base != "statusline.jsonl" {
				auditor.Audit(registry.Record{Transcript: path}, func(n host.Novelty) { t.Errorf("%s: %+v", path, n) })
			}
		}
	}
}
