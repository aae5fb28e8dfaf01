package client

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"agent-hud/cgc"
	"agent-hud/internal/config"
)

// Target is a workspace with the cgc and the settings of whoever works there.
// It is written to disk, so Env holds no secret.
type Target struct {
	Root    string  `json:"root"`
	Program string  `json:"program,omitempty"`
	Env     cgc.Env `json:"env,omitempty"`
}

// Locate is the target of the calling process.
func Locate(root string) (Target, error) {
	program, err := findProgram()
	if err != nil {
		return Target{}, cgc.ErrNotInstalled
	}
	env := filterEnv(isSetting)
	slices.Sort(env)
	return Target{root, program, env}, nil
}

// Settings leaves out the project's file, which has no say over the graph.
func (t Target) Settings() config.Config { return config.LoadEnv("", t.Env.Get) }

// privateEnv is the rest of what cgc reads from the environment. It may hold
// passwords, so it only ever travels over the socket.
func privateEnv() cgc.Env { return append(cgc.Env{}, filterEnv(isPrivate)...) }

var configNames = sync.OnceValue(config.EnvNames)

func isPrivate(name string) bool {
	families := []string{"CGC_", "NEO4J_", "NORNIC_", "FALKORDB_", "SCIP_", "INDEX_", "ENABLE_", "SKIP_EXTERNAL_", "REDACT_", "ALLOW_DB_", "PYENV_"}
	return !isSetting(name) && (strings.HasSuffix(strings.ToUpper(name), "_PROXY") ||
		slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(name, family) }))
}

func filterEnv(keep func(name string) bool) cgc.Env {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !keep(name)
	})
}

// Installed reports whether there is a cgc to run.
func Installed() bool {
	_, err := findProgram()
	return err == nil
}

func findProgram() (string, error) { return exec.LookPath(config.Load("").CGC.Executable) }

// Build identifies the installed cgc. It changes whenever the program is replaced.
func (t Target) Build() string {
	info, err := os.Stat(t.Program)
	if err != nil {
		return t.Program + ":"
	}
	return fmt.Sprintf("%s:%d@%d;", t.Program, info.Size(), info.ModTime().UnixNano())
}

// Environ is the environment for the target's cgc: its own settings, and none of the caller's.
func (t Target) Environ() cgc.Env {
	return append(filterEnv(func(name string) bool { return !isSetting(name) && !isPrivate(name) }), t.Env...)
}

// isSetting reports a variable that is stored with the target.
func isSetting(name string) bool {
	switch name {
	case "PATH", "DEFAULT_DATABASE", "CGC_RUNTIME_DB_TYPE", "CGC_RUNTIME_DB_PATH", "FALKORDB_PATH", "IGNORE_DIRS":
		return true
	}
	return slices.Contains(configNames(), name)
}
