//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/guidance"
)

func TestInstallAndUninstallTwice(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	settings := filepath.Join(r.Home, ".claude/settings.json")
	const mine = `{"env":{"MINE":"kept"}}`
	r.Write(settings, mine)

	r.Run("agent-hud", "install", "claude", "--dry-run")
	r.Run("agent-hud", "run", "claude", "-p", "hello")
	if got := r.Read(settings); got != mine {
		t.Fatalf("a dry run or `run` changed the settings to %s", got)
	}

	r.Run("agent-hud", "install", "claude")
	r.Run("agent-hud", "install", "claude")
	claude := r.Terminal().Claude("claude")
	claude.Ask("read it", read(r, "README.md"))
	claude.Beside().Shows("idle", "README.md")
	wantPanes(t, r, 2)
	claude.Exit()

	r.Run("agent-hud", "uninstall", "claude")
	r.Run("agent-hud", "uninstall", "claude")
	if got := r.Read(settings); strings.Contains(got, "agent-hud") || gjson.Get(got, "env.MINE").Str != "kept" {
		t.Errorf("settings after uninstall: %s", got)
	}
	r.Terminal().Claude("claude").Ask("anyone there?")
	wantPanes(t, r, 2) // the two terminals
	wantEach(t, r, "anyone there?", guidance.SkillName, 0)
}

func TestRunAfterInstallFiresNothingTwice(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("agent-hud", "install", "claude")

	// The reducer forgives a repeated event, so ask Claude Code which hooks it ran.
	r.Model.On("read it", read(r, "README.md"))
	stream := r.Run("agent-hud", "run", "claude", "-p", "read it", "--output-format=stream-json", "--verbose", "--include-hook-events")
	fired := map[string]int{}
	for line := range strings.Lines(stream) {
		if gjson.Get(line, "subtype").Str == "hook_started" {
			fired[gjson.Get(line, "hook_event").Str]++
		}
	}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"} {
		if fired[event] != 1 {
			t.Errorf("%s ran %d hooks, want 1", event, fired[event])
		}
	}
}

// No cgc is on the PATH here: the skill is offered whatever the readiness.
func TestRoutingSkill(t *testing.T) {
	t.Parallel()
	const listed = "agent-hud:" + guidance.SkillName
	const body = "## Tool choice by intent"

	t.Run("is offered to the model and the person", func(t *testing.T) {
		t.Parallel()
		r := rig.New(t)
		r.Model.On("load it", rig.Call("Skill", rig.Input{"skill": listed}))
		r.Run("agent-hud", "run", "claude", "-p", "load it", "--allowedTools", "Skill")
		requests := r.Model.RequestsFor("load it")
		if first := requests[0]; first.Count(listed) != 1 || first.Count(body) != 0 {
			t.Errorf("the first request lists the skill %d times and holds its body %d times", first.Count(listed), first.Count(body))
		}
		if requests[1].Count(body) != 1 {
			t.Error("the Skill tool did not load the body")
		}

		r.Run("agent-hud", "run", "claude", "-p", "/"+listed)
		if requests = r.Model.Requests(); requests[len(requests)-1].Count(body) != 1 {
			t.Error("the slash command did not load the body")
		}
	})

	t.Run("is gone for one start, even when installed", func(t *testing.T) {
		t.Parallel()
		r := rig.New(t)
		r.Run("agent-hud", "install", "claude")
		headless(r, "opted out", "env", "CGC_GUIDANCE_ROUTING_SKILL=0", "agent-hud", "run", "claude")
		wantEach(t, r, "opted out", listed, 0)
		headless(r, "installed", "claude")
		wantEach(t, r, "installed", listed, 1)
	})

	t.Run("is gone when the config says so", func(t *testing.T) {
		t.Parallel()
		r := rig.New(t)
		r.Write(filepath.Join(r.Home, ".config/agent-hud/config.toml"), "[guidance]\nroutingSkill = false\n")
		r.Run("agent-hud", "install", "claude")
		headless(r, "opted out", "claude")
		wantEach(t, r, "opted out", listed, 0)
	})
}

// headless plays one turn through `claude -p`, however the command starts it.
func headless(r *rig.Rig, prompt string, command ...string) {
	r.Model.On(prompt, rig.Say("Done."))
	r.Run(command[0], append(command[1:], "-p", prompt)...)
}

// wantEach checks that every request that the prompt led to holds the text so many times.
func wantEach(t *testing.T, r *rig.Rig, prompt, text string, want int) {
	t.Helper()
	requests := r.Model.RequestsFor(prompt)
	if len(requests) == 0 {
		t.Fatalf("%q never reached the model", prompt)
	}
	for _, request := range requests {
		if got := request.Count(text); got != want {
			t.Errorf("%v holds %.30q %d times, want %d", request, text, got, want)
		}
	}
}
