package claude

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/registry"
)

// settingSources are the names that --setting-sources has for a session's own files, the strongest last.
var settingSources = []string{"user", "project", "local"}

// settings returns those of the session's settings files that can be read, the strongest last.
// The error names the others.
func settings(rec registry.Record) ([]*jsonfile.File, error) {
	return settingsFrom(rec, settingSources)
}

func settingsFrom(rec registry.Record, sources []string) (files []*jsonfile.File, err error) {
	for i, path := range []string{
		filepath.Join(configDir(rec.Env), "settings.json"),
		filepath.Join(rec.Dir, ".claude", "settings.json"),
		filepath.Join(rec.Dir, ".claude", "settings.local.json"),
	} {
		if !slices.Contains(sources, settingSources[i]) {
			continue
		}
		if file, readErr := jsonfile.Read(path); readErr != nil {
			err = errors.Join(err, readErr)
		} else {
			files = append(files, file)
		}
	}
	return files, err
}

// managedDir holds the settings that an administrator imposes.
func managedDir(system string) string {
	if system == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// settingLayers gives a lookup in each place that a running agent has settings from, the strongest last.
func settingLayers(rec registry.Record, args []string, managed string) (layers []func(key string) gjson.Result) {
	sources := settingSources
	if len(flagValues(args, "--setting-sources")) > 0 {
		sources = strings.Split(strings.ReplaceAll(flagValue(args, "--setting-sources"), " ", ""), ",")
	}
	files, _ := settingsFrom(rec, sources)
	for _, file := range files {
		layers = append(layers, func(key string) gjson.Result { return file.Get(key) })
	}
	if given := flagValue(args, "--settings"); given != "" {
		layers = append(layers, jsonArgument(rec.Dir, given).Get)
	}
	dropIns, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json"))
	for _, path := range append([]string{filepath.Join(managed, "managed-settings.json")}, dropIns...) {
		layers = append(layers, host.ReadJSON(path).Get)
	}
	return layers
}
