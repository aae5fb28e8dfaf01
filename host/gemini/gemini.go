// Package gemini is the host for Gemini CLI: its extension, what the hooks send, and its session files.
package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/config"
)

// Host is Gemini CLI.
type Host struct{}

var _ interface {
	host.Host
	host.Installer
	host.MCPLister
	host.ContextSizer
	host.Historian
	host.Versioned
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "gemini" }

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.72.0" }

const (
	// homeEnv replaces the home directory, not the .gemini in it.
	homeEnv           = "GEMINI_CLI_HOME"
	systemSettingsEnv = "GEMINI_CLI_SYSTEM_SETTINGS_PATH"
)

func environment() map[string]string { return host.PickEnv("HOME", homeEnv, systemSettingsEnv) }

func homeDir(env map[string]string) string {
	return cmp.Or(env[homeEnv], filepath.Join("/", env["HOME"]))
}

func userDir(env map[string]string) string { return filepath.Join(homeDir(env), ".gemini") }

// Launch implements host.Host. No flag takes settings, so the installed extension does the wiring.
func (h Host) Launch(args []string, _ config.Config) (host.Launch, error) {
	subcommands := []string{"mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma"}
	isSubcommand := len(args) > 0 && slices.Contains(subcommands, args[0])
	return host.Launch{Command: append([]string{h.Name()}, args...), Interactive: !isSubcommand && !headless(args)}, nil
}

// headless reports whether the arguments ask for a run with no screen.
func headless(args []string) bool {
	flags := []string{
		"-p", "--prompt", "--acp", "--experimental-acp", "-h", "--help", "-v", "--version",
		"-l", "--list-extensions", "--list-models", "--list-sessions", "--delete-session",
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, flag)
	})
}
