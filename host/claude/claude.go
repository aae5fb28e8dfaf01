// Package claude is the host for Claude Code: its hook payloads, transcripts, settings and plugin.
package claude

import (
	"cmp"
	"os"
	"path/filepath"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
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
	host.AgentTracker
	host.Auditor
	host.Historian
	host.Versioned
	host.LoadChecker
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "claude" }

const (
	pidEnv           = "CLAUDE_PID"
	configDirEnv     = "CLAUDE_CONFIG_DIR"
	pluginEnv        = "CLAUDE_PLUGIN_ROOT"
	windowEnv        = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
	modelEnv         = "ANTHROPIC_MODEL"
	noCompactEnv     = "DISABLE_COMPACT"
	noAutoCompactEnv = "DISABLE_AUTO_COMPACT"
	noLongContextEnv = "CLAUDE_CODE_DISABLE_1M_CONTEXT"
)

// identify describes the session from inside one of its hooks.
func (p *payload) identify() (registry.Record, error) {
	rec := registry.Record{
		ID:         p.Session,
		Host:       Host{}.Name(),
		Transcript: p.Transcript,
		Attended:   os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0",
		Terminal:   terminal.CurrentPane(os.Getenv),
		Env:        environment(),
	}
	var err error
	rec.Process, err = host.AgentProcess(pidEnv)
	var listedDir string
	if file := sessionFile(rec.Env, rec.Process.PID); file.Get("sessionId").Str == rec.ID {
		listedDir, rec.Spare = file.Get("cwd").Str, file.Get("spare").Bool() && p.Trigger != host.Prompt
	}
	rec.Dir = p.sessionDir(listedDir)
	if !regular.Exists(rec.Transcript) {
		rec.Origin = p.forkOrigin(rec.Process.Args())
	}
	return rec, err
}

// envNames are the agent's variables that a session's record keeps.
var envNames = []string{"HOME", configDirEnv, pluginEnv, windowEnv, modelEnv, noCompactEnv, noAutoCompactEnv, noLongContextEnv}

func environment() map[string]string { return host.PickEnv(envNames...) }

func configDir(env map[string]string) string {
	return cmp.Or(env[configDirEnv], filepath.Join("/", env["HOME"], ".claude"))
}
