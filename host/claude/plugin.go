package claude

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/cgc/client"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/store"
	"agent-hud/internal/version"
)

const (
	// pluginName is the same for `run` and `install`: a plugin given for one
	// start replaces the installed one of its name, so nothing fires twice.
	pluginName  = "agent-hud"
	hookTimeout = 5 * time.Second
	serverName  = "cgc"
)

// plugin is the files of the plugin, by their paths inside it.
type plugin map[string]string

// newPlugin is the plugin for a version of Claude Code. One that is not known is taken to be new.
func newPlugin(cfg config.Config, agentVersion string) plugin {
	entry := func(timeout time.Duration) []any {
		return []any{map[string]any{"hooks": []any{map[string]any{"type": "command", "command": hookCommand(), "timeout": timeout.Seconds()}}}}
	}
	hooks := map[string]any{commandEvent: entry(hookTimeout + host.CommandTimeout)}
	for _, event := range hookEvents {
		hooks[event] = entry(hookTimeout)
	}
	newer := map[string]any{}
	for event, first := range newerEvents {
		if !version.Older(agentVersion, first) {
			newer[event] = entry(hookTimeout)
		}
	}
	manifest := map[string]any{"name": pluginName, "description": "A side pane for coding agents", "hooks": "./" + newerHooksPath}
	p := plugin{
		".claude-plugin/plugin.json": jsonfile.EncodeIndented(manifest),
		newerHooksPath:               jsonfile.EncodeIndented(map[string]any{"hooks": newer}),
		hooksPath:                    jsonfile.EncodeIndented(map[string]any{"hooks": hooks}),
		"skills/cgc/SKILL.md":        cgcSkill,
		skillPath:                    "",
		serversPath:                  "",
	}
	if server := host.GraphServerCommand(Host{}); client.Installed() {
		p[serversPath] = jsonfile.EncodeIndented(map[string]any{"mcpServers": map[string]any{
			serverName: map[string]any{"command": server[0], "args": server[1:]},
		}})
	}
	if cfg.Guidance.RoutingSkill {
		p[skillPath] = guidance.Skill
	}
	return p
}

const (
	skillPath      = "skills/" + guidance.SkillName + "/SKILL.md"
	serversPath    = ".mcp.json"
	hooksPath      = "hooks/hooks.json"
	newerHooksPath = "hooks/newer.json"
)

// cgcSkill declares /cgc, as a skill: a plugin's command would need its prefix.
// The hook answers it, so the model reads this only if that failed.
const cgcSkill = `---
name: cgc
description: Check or refresh the code graph
argument-hint: status | index | sync | rebuild --yes | report --yes | doctor
disable-model-invocation: true
---
Tell me that agent-hud did not answer, and that the same command works in a shell as "agent-hud cgc".
`

// write makes dir hold the plugin. A file with no content is removed.
func (p plugin) write(dir string) error {
	var errs []error
	// Backwards, so that the manifest follows the files that it names.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p))) {
		if path, content := filepath.Join(dir, name), p[name]; content == "" {
			errs = append(errs, os.RemoveAll(path))
		} else {
			errs = append(errs, store.WriteFile(path, []byte(content)))
		}
	}
	// A plugin's bin is on the PATH of the agent's shell, where the card sends it.
	errs = append(errs, os.MkdirAll(filepath.Join(dir, "bin"), store.DirMode))
	if err := os.Symlink(binary.Path(), filepath.Join(dir, "bin", "agent-hud")); !errors.Is(err, fs.ErrExist) {
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
