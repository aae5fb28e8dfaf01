package opencode

import (
	"cmp"
	"crypto/sha1"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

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
	return !locked.Exists() || !host.EntryExists(filepath.Join(dir, "node_modules"))
}

// pendingDirs lists the other config directories of a start in the current one that lack the library.
func pendingDirs() []string {
	dir, _ := os.Getwd()
	dirs := slices.Compact(extraConfigDirs(environment(), dir, workspace.Root(dir)))
	return slices.DeleteFunc(dirs, func(dir string) bool { return !host.EntryExists(dir) || !lacksLibrary(dir) })
}

// slowStarts names the directories that `install` does not write to, and where npm has failed.
// OpenCode leaves a .gitignore wherever it has tried.
func slowStarts() (problems []host.Problem) {
	for _, dir := range pendingDirs() {
		if host.EntryExists(filepath.Join(dir, ".gitignore")) && !host.EntryExists(filepath.Join(dir, ".npmrc")) {
			problems = append(problems, host.Problem{
				Cause: "OpenCode lacks its packages in " + dir + ", and with any plugin an offline start waits 70 s for them",
				Fix:   "start it once online, or with agent-hud run opencode",
			})
		}
	}
	return problems
}

// npmFailFastEnv returns the variables for one start in the current directory. The user's own are left alone.
func npmFailFastEnv() map[string]string {
	added := map[string]string{}
	if !lacksLibrary(configDir(environment())) && len(pendingDirs()) == 0 {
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
func needsNpmrc() bool {
	return !host.EntryExists(npmrcPath()) && lacksLibrary(configDir(environment()))
}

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

// npmLock is the directory that OpenCode makes while npm works in dir.
func npmLock(dir string) string {
	state := cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join("/", os.Getenv("HOME"), ".local/state"))
	return filepath.Join(state, "opencode/locks", fmt.Sprintf("%x.lock", sha1.Sum([]byte("npm-install:"+dir))))
}

// releaseDeadLocks removes the locks of an OpenCode that exited while npm was retrying.
// The next one would remove them too, but only after waiting a minute.
func releaseDeadLocks() {
	machine, _ := os.Hostname()
	for _, dir := range append(pendingDirs(), configDir(environment())) {
		owner := host.ReadJSON(filepath.Join(npmLock(dir), "meta.json"))
		pid := int(owner.Get("pid").Int())
		if pid > 0 && owner.Get("hostname").Str == machine && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			store.Log("opencode", os.RemoveAll(npmLock(dir)))
		}
	}
}
