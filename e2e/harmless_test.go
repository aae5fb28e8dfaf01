//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"agent-hud/e2e/rig"
	"agent-hud/internal/shell"
)

// oddDirName would run a command, or name another directory, if a shell parsed it.
const oddDirName = `my "state" it's $HOME ${HOME} $(touch pwned) 状态`

// breakages are shell commands that spoil the program at $0.
var breakages = map[string]string{
	"missing":        `rm "$0"`,
	"empty":          `: > "$0"`,
	"half written":   `truncate -s 1M "$0"`,
	"not executable": `chmod 600 "$0"`,
	"exits 2":        `printf '#!/bin/sh\necho fatal error >&2; exit 2' > "$0"`,
	"killed":         `printf '#!/bin/sh\ncat > /dev/null; kill -KILL $$' > "$0"`,
}

func breakProgram(r *rig.Rig, path, breakage string) {
	r.Run("sh", "-c", `rm -f "$0"; cp "$1" "$0"; `+breakage, path, rig.HookBinary())
}

// installedHook is the command line by which Claude Code starts the installed hook.
func installedHook(r *rig.Rig, state string) []string {
	hook := gjson.Get(r.Run("sh", "-c", `cat "$0"/claude/installed/*/plugin/hooks/hooks.json`, dataDir(r, state)), "hooks.PreToolUse.0.hooks.0")
	if !hook.Get("args").Exists() {
		return []string{"/bin/sh", "-c", hook.Get("command").Str}
	}
	command := []string{hook.Get("command").Str}
	for _, arg := range hook.Get("args").Array() {
		command = append(command, arg.Str)
	}
	return command
}

func TestInstalledCommandsSucceedWhateverHappensToOurProgram(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	state, settings := filepath.Join(r.Home, oddDirName), r.Home+"/.claude/settings.json"
	r.Setenv("AGENT_HUD_HOME", state)
	installedLine := func(before string) []string {
		r.Write(settings, before)
		r.Run("agent-hud", "install", "claude", "--statusline")
		return []string{"/bin/sh", "-c", gjson.Get(r.Read(settings), "statusLine.command").Str}
	}
	ourLine := installedLine(`{}`)
	// This one needs no new process, so it works under any limit.
	theirLine := installedLine(`{"statusLine":{"type":"command","command":"read -r line; printf %s \"$line\""}}`)
	hook, program := installedHook(r, state), state+"/bin/agent-hud-hook"

	const input = `{"session_id":"s","model":{"id":"claude-opus-5-6"},"text":"$HOME \\n 'a' $(echo b)"}`
	run := func(when string, prefix, command []string) string {
		command = slices.Concat(prefix, command)
		var stderr bytes.Buffer
		cmd := r.Command(command[0], command[1:]...)
		cmd.Stdin, cmd.Stderr, cmd.SysProcAttr = strings.NewReader(input+"\n"), &stderr, &syscall.SysProcAttr{Setsid: true}
		out, err := cmd.Output()
		if err != nil || stderr.Len() > 0 {
			t.Errorf("%s: %.60q: %v, %.80q", when, command[len(command)-1], err, &stderr)
		}
		return string(out)
	}
	check := func(when string, prefix ...string) {
		run(when, prefix, ourLine)
		if out := run(when, prefix, hook); out != "" {
			t.Errorf("%s: the hook printed %q", when, out)
		}
		if out := run(when, prefix, theirLine); out != input {
			t.Errorf("%s: the user's status line printed %q", when, out)
		}
	}
	check("healthy")
	wantText(t, r.Read(state+"/sessions/s/journal"), "claude-opus-5-6")
	wantText(t, run("healthy", nil, ourLine), "Opus")

	for _, limit := range []string{"--nproc=1", "--nproc=2", "--nproc=3", "--as=100000000", "--as=700000000"} {
		check(limit, append(asOrdinaryUser(r), "prlimit", limit)...)
	}
	for name, breakage := range breakages {
		breakProgram(r, program, breakage)
		check(name)
	}
	breakProgram(r, program, `printf '#!/bin/sh\nkill -TERM 0' > "$0"`)
	run("a signal to the whole group", nil, hook)
	r.Run("rm", "-r", state)
	check("no state directory")
	if _, err := os.Stat(r.Path("pwned")); err == nil {
		t.Error("a shell ran part of the path")
	}
}

// asOrdinaryUser returns the words that start a command as a user to whom the limit on processes applies.
func asOrdinaryUser(r *rig.Rig) []string {
	drop := []string{"setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"}
	if exec.Command(drop[0], append(drop[1:], "true")...).Run() != nil {
		return nil // We are not the real root.
	}
	r.Run("chmod", "-R", "a+rX", filepath.Dir(r.Home))
	return drop
}

func TestClaudeCodeSeesOnlySuccessFromABrokenHook(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	state := filepath.Join(r.Home, oddDirName)
	r.Setenv("AGENT_HUD_HOME", state)
	r.Run("agent-hud", "install", "claude")
	program := state + "/bin/agent-hud-hook"

	// The payloads are larger than a socket holds, so a hook that does not read them fails the agent's write.
	play := func(prompt string) {
		file := r.Path(prompt + ".txt")
		r.Model.On(prompt, rig.Call("Write", rig.Input{"file_path": file, "content": strings.Repeat("text\n", 100_000)}), rig.Say("Done."))
		stream := r.Run("claude", "-p", prompt, "--allowedTools", "Write", "--output-format=stream-json", "--verbose", "--include-hook-events")
		responses := 0
		for line := range strings.Lines(stream) {
			if e := gjson.Parse(line); e.Get("subtype").Str == "hook_response" {
				if responses++; e.Get("outcome").Str != "success" || e.Get("stderr").Str != "" {
					t.Errorf("%s: %.400s", prompt, line)
					break
				}
			}
		}
		if _, err := os.Stat(file); err != nil || responses == 0 {
			t.Errorf("%s: %d hooks ran, and the tool's file: %v", prompt, responses, err)
		}
	}
	play("healthy")
	wantText(t, r.Run("sh", "-c", `cat "$0"/sessions/*/journal`, state), `"healthy"`)
	awaitUpkeep(r)
	for name, breakage := range breakages {
		breakProgram(r, program, breakage)
		play(name)
	}

	// Claude Code starts no hook of a plugin whose directory has gone. It says so, and goes on.
	r.Model.On("delete it", rig.Bash(shell.Join("rm", "-r", state)), rig.Bash("touch after"))
	r.Run("claude", "-p", "delete it", "--allowedTools", "Bash")
	r.Read("after")
}

// Claude Code 2.1.34 and older do not set CLAUDE_PID.
func TestInstalledHookFindsAnAgentThatDoesNotNameItself(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("agent-hud", "install", "claude")
	hook := installedHook(r, r.State)
	cmd := r.Command(hook[0], hook[1:]...)
	cmd.Stdin = strings.NewReader(`{"session_id":"s","hook_event_name":"SessionStart"}`)
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	if pid := gjson.Get(r.Read(r.State+"/sessions/s/session.json"), "data.process.pid").Int(); int(pid) != os.Getpid() {
		t.Errorf("the agent is process %d, want %d", pid, os.Getpid())
	}
}

func TestPiGoesOnWithABrokenHookProgram(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.AddPi(rig.PiVersions[0])
	r.Run("agent-hud", "install", "pi")
	for name, breakage := range breakages {
		breakProgram(r, r.State+"/bin/agent-hud-hook", breakage)
		r.Model.On(name, rig.Say("Done."))
		if out, err := r.Command("pi", "-p", name).CombinedOutput(); err != nil || string(out) != "Done.\n" {
			t.Errorf("%s: %v, %q", name, err, out)
		}
	}
}
