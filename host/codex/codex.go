// Package codex is the host for OpenAI's Codex CLI: its hook payloads, its rollout files and its settings.
package codex

import (
	"cmp"
	"path/filepath"

	"agent-hud/host"
)

// Host is Codex.
type Host struct{}

var _ interface {
	host.Host
	host.Installer
	host.MCPLister
	host.CardFinder
	host.ContextSizer
	host.Auditor
	host.Historian
	host.Versioned
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "codex" }

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.177.4" }

const homeEnv = "CODEX_HOME"

func environment() map[string]string { return host.PickEnv("HOME", homeEnv) }

// codexHome is the directory of Codex's settings and records.
func codexHome(env map[string]string) string {
	return cmp.Or(env[homeEnv], filepath.Join("/", env["HOME"], ".codex"))
}
