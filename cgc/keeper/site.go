package keeper

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"agent-hud/cgc"
	"agent-hud/internal/config"
	"agent-hud/workspace"
)

// A site is a workspace with the cgc and the settings of whoever works there.
// It is written to disk, so Env holds no secret.
type site struct {
	Root    string  `json:"root"`
	Program string  `json:"program,omitempty"`
	Env     cgc.Env `json:"env,omitempty"`
}

// locate is the site of the calling process.
func locate(root string) (site, error) {
	program, err := exec.LookPath(config.Load("").CGC.Executable)
	if err != nil {
		return site{}, cgc.ErrNotInstalled
	}
	env := filterEnv(isSetting)
	slices.Sort(env)
	return site{root, program, env}, nil
}

// settings leaves out the project's file, which has no say over the graph.
func (s site) settings() config.Config { return config.LoadEnv("", s.Env.Get) }

func (s site) setup() cgc.Setup {
	setup := cgc.Resolve(s.Root, s.Env)
	if setup.Main = workspace.MainCheckout(s.Root); s.settings().Worktree.Mode == "isolate" {
		return setup.Isolated()
	}
	return setup
}

// runner runs cgc as the site's owner would, never with the settings of the
// agent that happened to start the keeper.
func (s site) runner() cgc.Runner {
	settings := s.settings().CGC
	common := filterEnv(func(name string) bool { return !isSetting(name) && !isPrivate(name) })
	return cgc.Runner{
		Setup: s.setup(), Program: s.Program, Env: slices.Concat(common, s.Env),
		Timeouts: cgc.Timeouts{Version: settings.VersionProbeTimeout, Query: settings.Timeout, Maintenance: settings.MaintenanceTimeout},
	}
}

// privateEnv is the rest of what cgc reads from the environment. It may hold
// passwords, so it only ever travels over the socket.
func privateEnv() cgc.Env { return append(cgc.Env{}, filterEnv(isPrivate)...) }

var settingNames = sync.OnceValue(func() []string {
	return append(config.EnvNames(), "PATH", "DEFAULT_DATABASE", "CGC_RUNTIME_DB_TYPE", "CGC_RUNTIME_DB_PATH", "FALKORDB_PATH", "IGNORE_DIRS")
})

func isSetting(name string) bool { return slices.Contains(settingNames(), name) }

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
