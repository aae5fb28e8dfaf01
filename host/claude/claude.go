// Package claude is the host for Claude Code: its hook payloads, transcripts, settings and plugin.
package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"

	"agent-hud/host"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/terminal"
)

// Host is Claude Code.
type Host struct{}

var _ interface {
	host.Host
	host.Installer
	host.StatusLineDecoder
	host.MCPLister
	host.CardFinder
	host.ContextSizer
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "claude" }

const (
	configDirEnv = "CLAUDE_CONFIG_DIR"
	pluginEnv    = "CLAUDE_PLUGIN_ROOT"
	windowEnv    = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
)

// identify describes the session from inside one of its hooks.
func (p *payload) identify() (registry.Record, error) {
	rec := registry.Record{
		ID:         p.Session,
		Host:       Host{}.Name(),
		Dir:        os.Getenv("CLAUDE_PROJECT_DIR"),
		Transcript: p.Transcript,
		Attended:   os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0",
		Terminal:   terminal.CurrentPane(os.Getenv),
		Env:        environment(),
	}
	// Otherwise cwd may only reflect a cd in the agent's shell.
	if rec.Dir == "" || p.Trigger == host.Move {
		rec.Dir = p.Text("cwd")
	}
	var err error
	rec.Process, err = agentProcess()
	if _, missing := os.Stat(rec.Transcript); missing != nil {
		rec.Origin = p.forkOrigin(rec.Process.Args())
	}
	return rec, err
}

func agentProcess() (proc.ID, error) {
	pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	if err != nil {
		pid = os.Getppid()
	}
	return proc.Of(pid)
}

func environment() map[string]string { return host.PickEnv("HOME", configDirEnv, windowEnv, pluginEnv) }

func configDir(env map[string]string) string {
	return cmp.Or(env[configDirEnv], filepath.Join("/", env["HOME"], ".claude"))
}
