package pi

import (
	"context"
	"embed"
	"path/filepath"
	"slices"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

//go:embed extension/*.ts
var extension embed.FS

func writeExtension(dir string) error { return host.WriteScripts(dir, extension) }

func installedDir() string { return filepath.Join(agentDir(environment()), "extensions", "agent-hud") }

// Upgrade implements host.Installer.
func (Host) Upgrade() error {
	if !host.ScriptsCallUs(installedDir()) {
		return nil
	}
	return writeExtension(installedDir())
}

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "extension", Installed: regular.Exists(installedDir())}
	if in.Installed && (!host.ScriptsCallUs(installedDir()) || !regular.Exists(filepath.Join(installedDir(), "index.ts"))) {
		in.Problems = []host.Problem{{Cause: "the extension is damaged, or belongs to another state directory", Fix: "agent-hud install pi"}}
	}
	return in
}

// subcommands are the first arguments that start no session.
var subcommands = []string{"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}

// Launch implements host.Host. Beside an installed copy, this one stays dormant.
func (h Host) Launch(args []string, _ config.Config) (host.Launch, error) {
	if len(args) > 0 && slices.Contains(subcommands, args[0]) {
		return host.Launch{Command: append([]string{h.Name()}, args...)}, nil
	}
	dir := store.DataPath(h.Name(), "agent-hud") // pi reads it again at /reload.
	return host.Launch{
		Command:     append([]string{h.Name(), "-e", filepath.Join(dir, "index.ts")}, args...),
		Interactive: !headless(args),
	}, writeExtension(dir)
}

// headless reports whether the arguments ask for a run with no screen.
func headless(args []string) bool {
	if i := slices.Index(args, "--mode") + 1; i > 0 && i < len(args) && args[i] != "text" {
		return true
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-p", "--print", "--export", "--list-models", "-h", "--help", "-v", "--version"}, arg)
	})
}

// Install implements host.Installer. pi loads what is in that directory, so no setting changes.
func (Host) Install(config.Config, bool) ([]host.Step, error) {
	return []host.Step{{Description: "write the extension to " + installedDir(), Do: func(context.Context) error {
		return writeExtension(installedDir())
	}}}, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall() ([]host.Step, error) { return host.RemoveDir(installedDir()), nil }
