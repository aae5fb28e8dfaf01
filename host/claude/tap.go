package claude

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/internal/jsonfile"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// The tap is our status-line command. It runs before the user's own, and journals the figures in its input.

func statusLineOf(settings *jsonfile.File) statusLine {
	return parseStatusLine(settings.Get("statusLine", "command").Str)
}

func tap(settings *jsonfile.File) {
	settings.Set(jsonfile.Encode(statusLineOf(settings).tapped()), "statusLine", "command")
	if !settings.Get("statusLine", "type").Exists() {
		settings.Set(`"command"`, "statusLine", "type")
	}
}

func untap(settings *jsonfile.File) {
	if user := statusLineOf(settings).user; user != "" {
		settings.Set(jsonfile.Encode(user), "statusLine", "command")
	} else {
		settings.Delete("statusLine")
	}
}

// upgradeTap brings a tap of ours up to date. It leaves the settings alone in every other case.
func upgradeTap() error {
	settings, err := jsonfile.Read(settingsPath())
	if err != nil || !statusLineOf(settings).callsUs() {
		return err
	}
	tap(settings)
	return settings.Write()
}

// tapFlag returns the argument that taps the user's status line for one start.
func tapFlag(dir string, args []string) ([]string, error) {
	// With these we cannot tell which status line is theirs.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--setting") }) {
		return nil, nil
	}
	files, err := settings(registry.Record{Dir: dir, Env: environment()})
	if err != nil {
		return nil, nil //nolint:nilerr // Nor can we if Claude Code reads a file that we cannot. Check names it.
	}
	line := map[string]json.RawMessage{"type": json.RawMessage(`"command"`)}
	for _, file := range files {
		if entry := file.Get("statusLine"); entry.IsObject() {
			_ = json.Unmarshal([]byte(entry.Raw), &line) // Any object fits.
		}
	}
	line["command"] = json.RawMessage(jsonfile.Encode(parseStatusLine(gjson.ParseBytes(line["command"]).Str).tapped()))
	// In a file, as other users can see a command line.
	text := jsonfile.Encode(map[string]any{"statusLine": line})
	path := store.Path(Host{}.Name(), "run", store.Key(text)+".json")
	return []string{"--settings=" + path}, store.WriteFile(path, []byte(text))
}
