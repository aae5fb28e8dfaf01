// Package opencode is the host for OpenCode: its plugin, what that sends, and its SQLite store.
package opencode

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/session"
	"agent-hud/workspace"
)

// Host is OpenCode.
type Host struct{}

var _ interface {
	host.Host
	host.Installer
	host.MCPLister
	host.ContextSizer
	host.Historian
	host.Versioned
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "opencode" }

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "1.19.5" }

const (
	configHomeEnv = "XDG_CONFIG_HOME"
	dataHomeEnv   = "XDG_DATA_HOME"
	storeEnv      = "OPENCODE_DB"
	configFileEnv = "OPENCODE_CONFIG"
	configDirEnv  = "OPENCODE_CONFIG_DIR"
	// inlineConfigEnv may hold keys, so it is never kept in a record.
	inlineConfigEnv = "OPENCODE_CONFIG_CONTENT"
	// wiredMark is in a record's Env if the plugin added our MCP server.
	wiredMark  = "AGENT_HUD_WIRED"
	serverName = "cgc"
	// configLimit is far above any real config file.
	configLimit = 1 << 20
)

func environment() map[string]string {
	return host.PickEnv("HOME", configHomeEnv, dataHomeEnv, storeEnv, configFileEnv, configDirEnv)
}

func configDir(env map[string]string) string {
	return filepath.Join(cmp.Or(env[configHomeEnv], filepath.Join("/", env["HOME"], ".config")), "opencode")
}

// storePath is "" if OpenCode is told to keep nothing.
func storePath(env map[string]string) string {
	if env[storeEnv] == ":memory:" {
		return ""
	}
	data := cmp.Or(env[dataHomeEnv], filepath.Join("/", env["HOME"], ".local/share"))
	return workspace.Abs(filepath.Join(data, "opencode"), cmp.Or(env[storeEnv], "opencode.db"))
}

// projectDirs lists the directories from the root of dir's workspace down to dir.
func projectDirs(dir, root string) []string {
	if dir == root || dir == filepath.Dir(dir) {
		return []string{dir}
	}
	return append(projectDirs(filepath.Dir(dir), root), dir)
}

// extraConfigDirs lists where OpenCode looks for settings and plugins besides configDir. They need not exist.
func extraConfigDirs(env map[string]string, dir, root string) (dirs []string) {
	for _, parent := range append(projectDirs(dir, root), env["HOME"]) {
		dirs = append(dirs, filepath.Join(parent, ".opencode"))
	}
	if env[configDirEnv] != "" {
		dirs = append(dirs, workspace.Abs(dir, env[configDirEnv]))
	}
	return dirs
}

// configFiles lists a session's settings. Later ones amend earlier ones.
func configFiles(rec registry.Record) []string {
	global := configDir(rec.Env)
	in := func(dirs ...string) (files []string) {
		for _, dir := range dirs {
			files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		}
		return files
	}
	return slices.Concat(
		[]string{filepath.Join(global, "config.json")}, in(global), []string{workspace.Abs(rec.Dir, rec.Env[configFileEnv])},
		in(projectDirs(rec.Dir, rec.Root)...), in(extraConfigDirs(rec.Env, rec.Dir, rec.Root)...),
	)
}

// MCPServers implements host.MCPLister.
func (h Host) MCPServers(rec registry.Record) []host.Server {
	servers, disabled := map[string]host.Server{}, map[string]bool{}
	if rec.Env[wiredMark] != "" {
		servers[serverName] = host.Server{Name: serverName, Command: host.GraphServerCommand(h)}
	}
	for _, path := range configFiles(rec) {
		text, _ := regular.Read(path, configLimit)
		for key, entry := range gjson.GetBytes(jsonc.ToJSON(bytes.TrimPrefix(text, []byte("\uFEFF"))), "mcp").ForEach {
			name := session.Label(key.Str)
			if enabled := entry.Get("enabled"); enabled.IsBool() {
				disabled[name] = !enabled.Bool()
			}
			if name != "" && (entry.Get("command").Exists() || entry.Get("url").Exists()) {
				command := slices.Collect(host.FieldsOf([]byte(entry.Raw)).Texts("command"))
				servers[name] = host.Server{Name: name, Command: command, Remove: "delete mcp." + name + " from " + path}
			}
		}
	}
	maps.DeleteFunc(servers, func(name string, _ host.Server) bool { return disabled[name] })
	return slices.SortedFunc(maps.Values(servers), host.Server.Compare)
}

// ContextWindow implements host.ContextSizer. Where OpenCode compacts depends on limits of the model
// that it does not store, so no such point is given.
func (Host) ContextWindow(registry.Record, int64) host.WindowFunc {
	return func(_ string, size int, _ string) session.Window {
		return session.Window{Tokens: size, Kind: session.ModelSize, Manual: true}
	}
}
