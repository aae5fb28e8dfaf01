package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fixedSettings turn off the programs whose settings have a fixed name. They are quoted as git passes
// its -c options on, and so outrank every file.
const fixedSettings = "'core.fsmonitor=' 'core.hooksPath=/dev/null' 'diff.external=' 'log.showSignature=false' " +
	"'commit.gpgSign=false' 'gc.auto=0' 'maintenance.auto=false'"

// driverSettings lists, for each kind of named driver, the settings that turn one off when they are empty.
var driverSettings = map[string][]string{
	"filter": {"clean", "smudge", "process", "required"},
	"diff":   {"command", "textconv"},
	"merge":  {"driver"},
	"hook":   {"command", "event"},
}

// findDrivers picks the keys of git's settings that are to be emptied, and names the filters that clean files.
func findDrivers(keys []string) (driverKeys []string, filters map[string]bool) {
	filters = map[string]bool{}
	for _, key := range keys {
		section, rest, _ := strings.Cut(key, ".")
		dot := strings.LastIndexByte(rest, '.')
		if dot < 0 || !slices.Contains(driverSettings[section], rest[dot+1:]) {
			continue
		}
		driverKeys = append(driverKeys, key)
		if name, setting := rest[:dot], rest[dot+1:]; setting == "clean" || setting == "process" {
			filters[name] = true
		}
	}
	return driverKeys, filters
}

// emptyEnv is a variable that is set to nothing.
const emptyEnv = "AGENT_HUD_EMPTY"

// emptyingOptions override each key with an empty value.
func emptyingOptions(keys []string) (options []string) {
	for _, key := range keys {
		if strings.Contains(key, "=") {
			// -c would cut the key short. Versions before 2.31 refuse this option, and so run nothing.
			options = append(options, "--config-env="+key+"="+emptyEnv)
		} else {
			options = append(options, "-c", key+"=")
		}
	}
	return options
}

// keptEnv holds the starts of git's variables that say where the user's settings and git itself are. The others
// may point to another repository, or name a program.
var keptEnv = []string{"GIT_CONFIG_", "GIT_ATTR_NOSYSTEM=", "GIT_EXEC_PATH="}

// Guard returns an environment in which reading a repository's history runs no program that its
// settings name. Filters and diff drivers stay on: only a Repo, which lists them first, can turn them off.
func Guard(env []string) []string {
	const settingsVar = "GIT_CONFIG_PARAMETERS="
	var guarded []string
	settings := fixedSettings
	for _, entry := range env {
		kept := slices.ContainsFunc(keptEnv, func(start string) bool { return strings.HasPrefix(entry, start) })
		if earlier, ok := strings.CutPrefix(entry, settingsVar); ok {
			settings = strings.TrimSpace(earlier + " " + fixedSettings)
		} else if kept || !strings.HasPrefix(entry, "GIT_") {
			guarded = append(guarded, entry)
		}
	}
	return append(guarded,
		settingsVar+settings,
		"GIT_PAGER=cat",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // Older versions fetch all the same, and must find no transport to start.
	)
}

func environment(root string) []string {
	return append(Guard(os.Environ()), emptyEnv+"=", "GIT_CEILING_DIRECTORIES="+filepath.Dir(root))
}
