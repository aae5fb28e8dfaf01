package claude

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/internal/jsonfile"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// Plugins are kept in the data directory: Claude Code reports an error at each hook of one that has gone.

// keepRunPlugins is how long a plugin for `run` outlasts the last start with it.
const keepRunPlugins = 14 * 24 * time.Hour

// startUpTime lets Claude Code finish starting, when it resets its list of marketplaces to the settings
// that it first read. It gives no sign of that. If it is slower, its next start corrects the list.
const startUpTime = 3 * time.Second

// runDir holds the plugins for `run`.
func runDir() string { return store.DataPath(Host{}.Name(), "run") }

// marketplaceDir differs for each account, so that each can be uninstalled alone.
func marketplaceDir() string {
	return store.DataPath(Host{}.Name(), "installed", store.Key(configDir(environment())))
}

// formerMarketplaceDir is where earlier versions installed.
func formerMarketplaceDir() string {
	return store.Path(Host{}.Name(), "installed", store.Key(configDir(environment())))
}

func pluginIn(marketplace string) string { return filepath.Join(marketplace, "plugin") }

func knownMarketplacesPath() string {
	return filepath.Join(configDir(environment()), "plugins", "known_marketplaces.json")
}

// marketplaceKeys lead to the marketplace's directory in the settings.
var marketplaceKeys = []string{marketplacesKey, pluginName, "source", "path"}

func usesFormerDir(settings *jsonfile.File) bool {
	return settings.Get(marketplaceKeys...).Str == formerMarketplaceDir()
}

// moveMarketplace points an installation in the state directory at a new copy, and leaves the old one
// for the agents that run from it. It edits Claude Code's files itself, as a hook's PATH may have no claude.
func moveMarketplace(p plugin) error {
	if settings, err := jsonfile.Read(settingsPath()); err != nil || !usesFormerDir(settings) {
		return err
	}
	time.Sleep(startUpTime)
	settings, err := jsonfile.Read(settingsPath())
	if err != nil || !usesFormerDir(settings) {
		return err
	}
	if err := writeMarketplace(settings, p); err != nil {
		return err
	}
	known, err := jsonfile.Read(knownMarketplacesPath())
	if err != nil {
		return err
	}
	dir := jsonfile.Encode(marketplaceDir())
	if known.Get(pluginName).Exists() {
		known.Set(dir, pluginName, "source", "path")
		known.Set(dir, pluginName, "installLocation")
		if err := known.Write(); err != nil {
			return err
		}
	}
	// Last, so that a move that was cut short is made again.
	settings.Set(dir, marketplaceKeys...)
	return settings.Write()
}

// sweepPlugins removes the unused plugins for `run`, with those that earlier versions left in the state directory.
func sweepPlugins(now time.Time) error {
	var errs []error
	for _, parent := range []string{runDir(), store.Path(Host{}.Name(), "run")} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			if info, err := entry.Info(); err == nil && info.IsDir() && now.Sub(info.ModTime()) > keepRunPlugins && !inUse(dir) {
				errs = append(errs, os.RemoveAll(dir))
			}
		}
	}
	return errors.Join(errs...)
}

// inUse asks both lists of agents: ours goes with the state directory, and Claude Code's is of one account.
func inUse(dir string) bool {
	return slices.ContainsFunc(registry.Live(), func(rec registry.Record) bool { return filepath.Clean(rec.Env[pluginEnv]) == dir }) ||
		slices.ContainsFunc(runningAgents(), func(agent proc.ID) bool { return slices.Contains(agent.Args(), "--plugin-dir="+dir) })
}
