package pi

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

//go:embed extension/*.ts
var extension embed.FS

// writeExtension makes a whole copy in dir: pi would not start with an import that is missing.
func writeExtension(dir string) error {
	path, err := json.Marshal(binary.HookPath())
	errs := []error{err}
	names, _ := fs.Glob(extension, "*/*")
	for _, name := range names {
		source, _ := extension.ReadFile(name)
		source = bytes.Replace(source, []byte(`BINARY = "agent-hud"`), append([]byte("BINARY = "), path...), 1)
		errs = append(errs, store.WriteFile(filepath.Join(dir, filepath.Base(name)), source))
	}
	return errors.Join(errs...)
}

func installedDir() string { return filepath.Join(agentDir(environment()), "extensions", "agent-hud") }

// installedForUs reports that the installed extension calls a program of this state directory.
func installedForUs() bool {
	link, _ := regular.Read(filepath.Join(installedDir(), "link.ts"), 1<<20)
	return slices.ContainsFunc([]string{binary.HookPath(), binary.Path()}, func(program string) bool {
		quoted, _ := json.Marshal(program) //nolint:errchkjson // A string.
		return bytes.Contains(link, quoted)
	})
}

// Upgrade implements host.Installer.
func (Host) Upgrade() error {
	if !installedForUs() {
		return nil
	}
	return writeExtension(installedDir())
}

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "extension", Installed: exists(installedDir())}
	if in.Installed && (!installedForUs() || !exists(filepath.Join(installedDir(), "index.ts"))) {
		in.Problems = []host.Problem{{Cause: "the extension is damaged, or belongs to another state directory", Fix: "agent-hud install pi"}}
	}
	return in
}

// skillsDir writes out the skill, and gives "" if it is not wanted at root.
func skillsDir(root string) (string, error) {
	if !config.Load(root).Guidance.RoutingSkill {
		return "", nil
	}
	dir := store.Path(Host{}.Name(), "skills")
	if err := store.WriteFile(filepath.Join(dir, guidance.SkillName, "SKILL.md"), []byte(guidance.Skill)); err != nil {
		return "", err
	}
	return dir, nil
}

// subcommands are the first arguments that start no session.
var subcommands = []string{"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"}

// Launch implements host.Host. Beside an installed copy, this one stays dormant.
func (h Host) Launch(args []string, _ config.Config) (host.Launch, error) {
	if len(args) > 0 && slices.Contains(subcommands, args[0]) {
		return host.Launch{Command: append([]string{h.Name()}, args...)}, nil
	}
	dir := store.DataPath(h.Name(), "agent-hud") // pi reads it again at /reload.
	headless := slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-p", "--print", "rpc", "json", "--export", "--list-models", "-h", "--help", "-v", "--version"}, arg)
	})
	return host.Launch{
		Command:     append([]string{h.Name(), "-e", filepath.Join(dir, "index.ts")}, args...),
		Interactive: !headless,
	}, writeExtension(dir)
}

// Install implements host.Installer. pi loads what is in that directory, so no setting changes.
func (Host) Install(config.Config, bool) ([]host.Step, error) {
	return []host.Step{{Description: "write the extension to " + installedDir(), Do: func(context.Context) error {
		return writeExtension(installedDir())
	}}}, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall() ([]host.Step, error) { return host.RemoveDir(installedDir()), nil }
