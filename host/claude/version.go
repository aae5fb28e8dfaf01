package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"agent-hud/host"
	"agent-hud/internal/store"
	"agent-hud/internal/version"
)

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "2.1.139" }

// newerEvents are the hook events that the oldest tested version lacks, each with the first version that has it.
//
// Older versions reject a whole file of hooks for one event that they do not know. So these have a file
// of their own: after a downgrade the other hooks still load, and the upkeep that they start corrects it.
var newerEvents = map[string]string{"PostModelSwitch": "2.1.251", "Interrupt": "2.1.335"}

const versionTimeout = 3 * time.Second

// knownVersion is what a claude program said of itself, kept so that a start need not ask.
type knownVersion struct {
	// Build changes whenever the program's file is replaced.
	Build   string `json:"build"`
	Version string `json:"version"`
}

// versionOnPath is the version of the claude on PATH, or "". It asks the program only if that has been replaced, or
// if an agent was seen to run another version than the one on record: a version manager's shim never changes.
func versionOnPath(seen string) string {
	program, err := exec.LookPath(Host{}.Name())
	if err != nil {
		return ""
	}
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	path := store.Path(Host{}.Name(), "versions", store.Key(program)+".json")
	build := fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
	if known, err := store.Load[knownVersion](path); err == nil && known.Build == build && (seen == "" || seen == known.Version) {
		return known.Version
	}
	ctx, cancel := context.WithTimeout(context.Background(), versionTimeout)
	defer cancel()
	found, _ := version.Ask(ctx, program, "--version") // A failure is kept too, or each start would wait for it.
	store.Log(Host{}.Name(), store.Save(path, knownVersion{build, found}))
	return found
}

// versionToInstallFor is the older of the claude on PATH and the one whose hook started this process, which may
// be an editor's own. They share the installed plugin. It is "" if neither is known.
func versionToInstallFor() string {
	agent, _ := host.AgentProcess(pidEnv)
	running := sessionFile(environment(), agent.PID).Get("version").Str
	if onPath := versionOnPath(running); onPath != "" && !version.Older(running, onPath) {
		return onPath
	}
	return running
}
