package opencode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// At each start OpenCode has npm install its plugin library into every config directory that lacks it.
// With no plugin that happens in the background. With any, the start waits, and offline npm retries for 70 s.
// Our plugin does not need the library, but the user's own may, so it is not faked. Until it is there, npm is told
// to give up soon.

const (
	npmRetries   = "0"
	npmTimeoutMS = "3000"
	npmrc        = "# Written by agent-hud, so that OpenCode starts quickly when offline. It goes once OpenCode has its packages.\n" +
		"fetch-retries=" + npmRetries + "\nfetch-timeout=" + npmTimeoutMS + "\n"
	// startOnlyEnv lists the variables that the plugin removes when it loads, so that the agent's commands do not get them.
	startOnlyEnv = "AGENT_HUD_START_ONLY"
)

func lacksLibrary(dir string) bool {
	locked := host.ReadJSON(filepath.Join(dir, "package-lock.json")).Get(`packages..dependencies.\@opencode-ai/plugin`)
	return !locked.Exists() || !exists(filepath.Join(dir, "node_modules"))
}

// impatientNpm returns the variables for one start in the current directory. The user's own are left alone.
func impatientNpm() map[string]string {
	env, added := environment(), map[string]string{}
	dir, _ := os.Getwd()
	waits := func(dir string) bool { return exists(dir) && lacksLibrary(dir) }
	if !lacksLibrary(configDir(env)) && !slices.ContainsFunc(extraConfigDirs(env, dir, workspace.Root(dir)), waits) {
		return added
	}
	for name, value := range map[string]string{"npm_config_fetch_retries": npmRetries, "npm_config_fetch_timeout": npmTimeoutMS} {
		if os.Getenv(name) == "" && os.Getenv(strings.ToUpper(name)) == "" {
			added[name], added[startOnlyEnv] = value, strings.TrimSpace(added[startOnlyEnv]+" "+name)
		}
	}
	return added
}

func npmrcPath() string { return filepath.Join(configDir(environment()), ".npmrc") }
func hasOurNpmrc() bool { return regular.Holds(npmrcPath(), []byte(npmrc)) }
func needsNpmrc() bool  { return !exists(npmrcPath()) && lacksLibrary(configDir(environment())) }

// updateNpmrc keeps our file for as long as it is needed. It never touches one of the user's.
func updateNpmrc() error {
	if needsNpmrc() {
		return store.WriteFile(npmrcPath(), []byte(npmrc))
	} else if !lacksLibrary(configDir(environment())) {
		return removeNpmrc()
	}
	return nil
}

func removeNpmrc() error {
	if !hasOurNpmrc() {
		return nil
	}
	return os.Remove(npmrcPath())
}
