package gemini

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/shell"
	"agent-hud/internal/store"
)

const (
	extensionName = "agent-hud"
	serverName    = "cgc"
	manifestPath  = "gemini-extension.json"
	hooksPath     = "hooks/hooks.json"
	hookTimeout   = 3 * time.Second
	// agentEnv tells our hook program which process the agent is.
	agentEnv = "AGENT_HUD_GEMINI_PID"
)

// A command can only expand to a prompt. The hook answers this one and blocks it, so the model reads it only if that failed.
const (
	commandMark   = "[agent-hud /cgc]"
	commandPrompt = commandMark + " Tell me that agent-hud did not answer, and that this works in a shell: agent-hud cgc"
	commandFile   = "description = \"Check or refresh the code graph\"\nprompt = \"" + commandPrompt + " {{args}}\"\n"
)

// Hooks are scripts for bash. Gemini CLI takes a failing hook's words for a refusal, and past the timeout it still
// waits for whatever holds the hook's output. So our program writes to the shell, which passes on only the reply of
// one that succeeded.
const (
	// scriptStart is not host.AlwaysSucceed, whose trap would put off the timeout's signal until the program ended.
	scriptStart = `exec 2>/dev/null; trap 'exit 0' EXIT; export ` + agentEnv + `=$PPID; ` + host.DefineLimit
	// limitOnTimeout is needed since the timeout ends only the shell. A program that is merely slow may still finish.
	limitOnTimeout = `trap 'for hud_pid in $(pgrep -P $$); do hud_limit $hud_pid >/dev/null & done; exit 0' EXIT; `
)

func hookProgram() string {
	return shell.Join(binary.HookPath(), "hook", "gemini")
}

// relayReply runs our program and waits for it.
func relayReply() string {
	return limitOnTimeout + `hud_reply=$(exec ` + hookProgram() + `) && printf %s "$hud_reply"; trap 'exit 0' EXIT; `
}

// relayUnlessHung is relayReply, unless the last hook timed out.
func relayUnlessHung() string {
	return `hud_mark=` + shell.Join(binary.HookPath()+".gemini") + `; ` + host.DetachIfHung(hookProgram()) +
		host.MarkRunning + relayReply() + host.MarkDone
}

func hookEntry(name, command string, timeout time.Duration) map[string]any {
	return map[string]any{"type": "command", "name": name, "command": command, "timeout": timeout.Milliseconds()}
}

// hooks lists what the extension asks for. Hooks do not say which call or subagent they are about, while the
// session file has each call before it runs. So calls are read from there, and cost the agent no process.
func hooks(withGraph bool) map[string]any {
	group := func(matcher string, entries ...any) []any {
		return []any{map[string]any{"matcher": matcher, "hooks": entries}}
	}
	plain := hookEntry(extensionName, scriptStart+relayUnlessHung(), hookTimeout)
	// Only /cgc may take long, so it has a hook of its own. Each of the two exits on the other's prompts.
	onlyIfPrompt := func(operator string) string {
		return scriptStart + `hud_input=$(cat); [[ $hud_input ` + operator + ` *'` + commandMark + `'* ]] || exit; exec <<<"$hud_input"; `
	}
	all := map[string]any{
		"AfterTool": group("^mcp_", plain),
		"BeforeAgent": group("",
			hookEntry(extensionName, onlyIfPrompt("!=")+relayUnlessHung(), hookTimeout),
			hookEntry(extensionName+" /cgc", onlyIfPrompt("==")+relayReply(), hookTimeout+host.CommandTimeout)),
	}
	for _, event := range []string{"SessionStart", "SessionEnd", "AfterAgent", "Notification"} {
		all[event] = group("", plain)
	}
	if withGraph {
		all[requestEvent] = group("", plain)
	}
	return all
}

func extensionDir() string { return filepath.Join(userDir(environment()), "extensions", extensionName) }

// writeExtension writes the manifest last, since that makes the folder an extension.
func writeExtension(cfg config.Config, withGraph bool) error {
	write := func(name, content string) error {
		return store.WriteFile(filepath.Join(extensionDir(), name), []byte(content))
	}
	manifest := map[string]any{"name": extensionName, "version": "1.0.0", "description": "A side pane for coding agents"}
	if server := host.GraphServerCommand(Host{}); withGraph {
		manifest["mcpServers"] = map[string]any{serverName: map[string]any{"command": server[0], "args": server[1:]}}
	}
	var skillErr error
	if cfg.Guidance.RoutingSkill {
		skillErr = write("skills/"+guidance.SkillName+"/SKILL.md", guidance.Skill)
	} else {
		skillErr = os.RemoveAll(filepath.Join(extensionDir(), "skills"))
	}
	return errors.Join(skillErr, write("commands/cgc.toml", commandFile),
		write(hooksPath, jsonfile.EncodeIndented(map[string]any{"hooks": hooks(withGraph)})), write(manifestPath, jsonfile.EncodeIndented(manifest)))
}

// Install implements host.Installer. Gemini CLI loads what is in that directory, so no setting changes.
func (Host) Install(cfg config.Config, _ bool) ([]host.Step, error) {
	write := func(context.Context) error { return writeExtension(cfg, client.Installed()) }
	return []host.Step{{Description: "write the extension to " + extensionDir(), Do: write}}, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall() ([]host.Step, error) { return host.RemoveDir(extensionDir()), nil }
