package opencode

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

//go:embed plugin/*.ts
var plugin embed.FS

// loader is the one file of ours that OpenCode finds. It takes every script in its folder for a plugin, but none below.
const loader = "// Written by `agent-hud install opencode`.\nexport { AgentHud } from \"./agent-hud/index.ts\";\n"

func installedDir() string { return filepath.Join(configDir(environment()), "plugins", "agent-hud") }
func loaderPath() string   { return installedDir() + ".ts" }

func writePlugin() error {
	if err := errors.Join(host.WriteScripts(installedDir(), plugin), updateNpmrc()); err != nil {
		return err
	}
	return store.WriteFile(loaderPath(), []byte(loader))
}

// Install implements host.Installer. OpenCode loads what is in its plugins folder, so no setting changes.
func (Host) Install(config.Config, bool) ([]host.Step, error) {
	description := "write the plugin to " + loaderPath()
	if needsNpmrc() {
		description += ", and " + npmrcPath() + " so that OpenCode starts quickly when offline"
	}
	return []host.Step{{Description: description, Do: func(context.Context) error {
		releaseDeadLocks()
		return writePlugin()
	}}}, nil
}

// Uninstall implements host.Installer.
func (Host) Uninstall() ([]host.Step, error) {
	if !host.EntryExists(loaderPath()) && !host.EntryExists(installedDir()) && !hasOurNpmrc() {
		return nil, nil
	}
	return []host.Step{{Description: "remove the plugin " + loaderPath(), Do: func(context.Context) error {
		err := errors.Join(os.RemoveAll(loaderPath()), os.RemoveAll(installedDir()), removeNpmrc())
		if plugins := filepath.Dir(installedDir()); isRealDir(plugins) {
			_ = os.Remove(plugins) // It stays unless it is empty.
		}
		return err
	}}}, nil
}

func isRealDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Upgrade implements host.Installer.
func (Host) Upgrade() error {
	if !host.EntryExists(loaderPath()) || !host.ScriptsCallUs(installedDir()) {
		return nil
	}
	return writePlugin()
}

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "plugin", Installed: host.EntryExists(loaderPath())}
	whole := regular.Holds(loaderPath(), []byte(loader)) && host.EntryExists(filepath.Join(installedDir(), "index.ts"))
	if in.Installed && (!whole || !host.ScriptsCallUs(installedDir())) {
		in.Problems = []host.Problem{{Cause: "the plugin is damaged, or belongs to another state directory", Fix: "agent-hud install opencode"}}
	} else if in.Installed {
		in.Problems = slowStarts()
	}
	return in
}

// Launch implements host.Host. Beside an installed copy, this one stays dormant.
func (h Host) Launch(args []string, _ config.Config) (host.Launch, error) {
	has := func(words string, args []string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(args, word) })
	}
	launch, first := host.Launch{Command: append([]string{h.Name()}, args...)}, args[:min(1, len(args))]
	// These start no session in this process.
	if has("agent attach auth completion db debug export import mcp models plug plugin providers session stats uninstall upgrade", first) {
		return launch, nil
	}
	launch.Interactive = !has("acp github run serve web", first) && !has("-h --help -v --version --pure", args)
	dir := store.DataPath(h.Name(), "agent-hud")
	inline, err := withPlugin(os.Getenv(inlineConfigEnv), filepath.Join(dir, "index.ts"))
	if err != nil {
		return launch, fmt.Errorf("%s: %w", inlineConfigEnv, err)
	}
	releaseDeadLocks()
	launch.Env = npmFailFastEnv()
	launch.Env[inlineConfigEnv] = inline
	return launch, host.WriteScripts(dir, plugin)
}

// withPlugin adds a plugin to the settings in a text, which may be empty.
func withPlugin(text, path string) (string, error) {
	var settings map[string]json.RawMessage
	var plugins []any
	if strings.TrimSpace(text) != "" {
		if err := json.Unmarshal(jsonc.ToJSON([]byte(text)), &settings); err != nil {
			return "", err
		}
	}
	if settings == nil {
		settings = map[string]json.RawMessage{}
	} else if list := settings["plugin"]; list != nil {
		if err := json.Unmarshal(list, &plugins); err != nil {
			return "", err
		}
	}
	if slices.Contains(plugins, any(path)) {
		return text, nil
	}
	list, err := json.Marshal(append(plugins, path))
	if err != nil {
		return "", err
	}
	settings["plugin"] = list
	merged, err := json.Marshal(settings)
	return string(merged), err
}
