package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/store"
	"agent-hud/session"
)

const (
	// pluginID names the plugin and its marketplace.
	pluginID = pluginName + "@" + pluginName

	pluginsKey      = "enabledPlugins"
	marketplacesKey = "extraKnownMarketplaces"
)

// pluginKeys are the settings that Claude Code's plugin commands write for us.
var pluginKeys = [][]string{{pluginsKey, pluginID}, {marketplacesKey, pluginName}}

func settingsPath() string { return filepath.Join(configDir(environment()), "settings.json") }

// absentKeysPath lists the objects that the settings lacked before the first install, with "" for the file itself.
func absentKeysPath() string { return filepath.Join(marketplaceDir(), absentKeysName) }

const absentKeysName = "lacked.json"

// Install implements host.Installer.
func (Host) Install(cfg config.Config, tapStatusLine bool) ([]host.Step, error) {
	settings, err := jsonfile.Read(settingsPath())
	if err != nil {
		return nil, err
	}
	if tapStatusLine && !utf8.ValidString(statusLineOf(settings).user) {
		return nil, fmt.Errorf("the status line in %s is not UTF-8, and could not be restored; save the file as UTF-8", settingsPath())
	}
	dir := marketplaceDir()
	write := func(context.Context) error { return writeMarketplace(settings, newPlugin(cfg, versionToInstallFor())) }
	steps := []host.Step{
		{Description: "write the plugin to " + dir, Do: write},
		pluginCommand("marketplace", "add", dir),
		pluginCommand("install", pluginID),
	}
	if tapStatusLine {
		steps = append(steps, editSettings("put the tap before the status line in ", tap))
	}
	return steps, nil
}

func writeMarketplace(settings *jsonfile.File, p plugin) error {
	listing := jsonfile.EncodeIndented(map[string]any{
		"name":    pluginName,
		"owner":   map[string]string{"name": pluginName},
		"plugins": []any{map[string]string{"name": pluginName, "source": "./plugin"}},
	})
	return errors.Join(
		recordAbsentKeys(settings),
		store.WriteFile(filepath.Join(marketplaceDir(), ".claude-plugin", "marketplace.json"), []byte(listing)),
		p.write(pluginIn(marketplaceDir())))
}

// absentKeys reads the list at absentKeysPath, or that of an installation that has not moved yet.
func absentKeys() ([]string, error) {
	if absent, err := store.Load[[]string](absentKeysPath()); err == nil {
		return absent, nil
	}
	return store.Load[[]string](filepath.Join(formerMarketplaceDir(), absentKeysName))
}

func recordAbsentKeys(settings *jsonfile.File) error {
	if absent, err := absentKeys(); err == nil {
		return store.Save(absentKeysPath(), absent)
	}
	absent := slices.DeleteFunc([]string{pluginsKey, marketplacesKey}, func(key string) bool { return settings.Get(key).Exists() })
	if !settings.Existed {
		absent = append(absent, "")
	}
	return store.Save(absentKeysPath(), absent)
}

// Upgrade implements host.Installer. Claude Code runs a local plugin in place, so the next start sees the change.
func (Host) Upgrade() error {
	agentVersion := versionToInstallFor() // First, since it corrects the record that `run` reads too.
	dir := filepath.Clean(os.Getenv(pluginEnv))
	if files, _ := os.ReadDir(dir); len(files) == 0 || dir != pluginIn(marketplaceDir()) && dir != pluginIn(formerMarketplaceDir()) {
		return nil // An agent that outlives an uninstall must not undo it.
	}
	p := newPlugin(config.Load(""), agentVersion)
	if p[serversPath] == "" { // Other starts may have cgc on their PATH.
		p[serversPath] = host.ReadJSON(filepath.Join(dir, serversPath)).Raw
	}
	return errors.Join(p.write(dir), moveMarketplace(p), upgradeTap())
}

// Uninstall implements host.Installer. Removing a marketplace removes its plugins.
func (Host) Uninstall() ([]host.Step, error) {
	settings, err := jsonfile.Read(settingsPath())
	if err != nil {
		return nil, err
	}
	var steps []host.Step
	if statusLineOf(settings).program != "" {
		steps = append(steps, editSettings("take the tap out of ", untap))
	}
	_, missing := exec.LookPath(Host{}.Name())
	known := missing == nil && host.ReadJSON(knownMarketplacesPath()).Get(pluginName).Exists()
	if known {
		steps = append(steps, pluginCommand("marketplace", "remove", pluginName))
	}
	if known || slices.ContainsFunc(pluginKeys, func(keys []string) bool { return settings.Get(keys...).Exists() }) {
		steps = append(steps, host.Step{Description: "tidy " + settingsPath(), Do: tidy})
	}
	return slices.Concat(steps, removeMarketplace(marketplaceDir()), removeMarketplace(formerMarketplaceDir())), nil
}

// removeMarketplace leaves an empty plugin directory while an agent may run from it, which keeps its hooks silent.
func removeMarketplace(dir string) []host.Step {
	steps := host.RemoveDir(dir)
	if len(steps) == 0 || !inUse(pluginIn(dir)) && len(runningAgents()) == 0 {
		return steps
	}
	return append(steps, host.Step{Description: "leave an empty directory there for running agents", Do: func(context.Context) error {
		return os.MkdirAll(pluginIn(dir), store.DirMode)
	}})
}

// tidy removes our keys, and any object or file that the installation created and is now empty.
func tidy(context.Context) error {
	settings, err := jsonfile.Read(settingsPath())
	if err != nil {
		return err
	}
	for _, keys := range pluginKeys {
		settings.Delete(keys...)
	}
	absent, _ := absentKeys()
	for _, key := range absent {
		if key == "" && settings.IsEmpty() {
			return os.Remove(settingsPath())
		} else if settings.IsEmpty(key) {
			settings.Delete(key)
		}
	}
	return settings.Write()
}

func editSettings(description string, edit func(*jsonfile.File)) host.Step {
	return host.Step{Description: description + settingsPath(), Do: func(context.Context) error {
		settings, err := jsonfile.Read(settingsPath())
		if err != nil {
			return err
		}
		edit(settings)
		return settings.Write()
	}}
}

// pluginCommand runs `claude plugin`. That reformats the whole settings file, so the
// original text is restored with only the changed values: ours, and any saved meanwhile.
func pluginCommand(args ...string) host.Step {
	args = append([]string{"plugin"}, args...)
	return host.Step{Description: "run claude " + strings.Join(args, " "), Do: func(ctx context.Context) error {
		before, err := jsonfile.Read(settingsPath())
		if err != nil {
			return err
		}
		if out, err := exec.CommandContext(ctx, "claude", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, session.Scrub(string(out)))
		}
		after, err := jsonfile.Read(settingsPath())
		if err != nil {
			return errors.Join(err, before.Write()) // Its indentation may have taken the file past the limit.
		}
		changed, old := slices.Clone(pluginKeys), decoded(before)
		for key, value := range decoded(after) {
			if key != pluginsKey && key != marketplacesKey && !reflect.DeepEqual(value, old[key]) {
				changed = append(changed, []string{key})
			}
		}
		for _, keys := range changed {
			if value := after.Get(keys...); value.Exists() {
				before.Set(value.Get("@ugly").Raw, keys...)
			} else {
				before.Delete(keys...)
			}
		}
		return before.Write()
	}}
}

// decoded returns the settings as values. gjson's own Value takes quadratic time on deep nesting.
func decoded(settings *jsonfile.File) (values map[string]any) {
	_ = json.Unmarshal([]byte(settings.Get().Raw), &values) // It is an object. A number out of range is left out.
	// Claude Code saves each variable as a string, which is no change of the user's.
	env, _ := values["env"].(map[string]any)
	for name, value := range env {
		if _, isString := value.(string); !isString {
			env[name] = jsonfile.Encode(value)
		}
	}
	return values
}
