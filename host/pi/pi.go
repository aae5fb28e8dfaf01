// Package pi is the host for pi: its extension, what that sends, and its session files.
package pi

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/workspace"
)

// Host is pi.
type Host struct{}

var _ interface {
	host.Host
	host.Installer
	host.MCPLister
	host.ContextSizer
	host.Auditor
	host.Historian
	host.Versioned
} = Host{}

// Name implements host.Host.
func (Host) Name() string { return "pi" }

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.85.1" }

const (
	agentDirEnv   = "PI_CODING_AGENT_DIR"
	sessionDirEnv = "PI_CODING_AGENT_SESSION_DIR"
	// wiredMark is in a record's Env if the extension registered our MCP server.
	wiredMark  = "AGENT_HUD_WIRED"
	serverName = "cgc"
)

func environment() map[string]string { return host.PickEnv("HOME", agentDirEnv, sessionDirEnv) }

func agentDir(env map[string]string) string {
	return expandHome(env, cmp.Or(env[agentDirEnv], "~/.pi/agent"))
}

// expandHome expands a leading ~, as pi does in every path.
func expandHome(env map[string]string, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join("/", env["HOME"], rest)
	}
	return path
}

// ContextWindow implements host.ContextSizer. pi measures against the model's size.
func (Host) ContextWindow(rec registry.Record, _ int64) host.WindowFunc {
	reserve, manual := 16384, false
	for _, dir := range []string{agentDir(rec.Env), ".pi"} {
		settings := host.ReadJSON(filepath.Join(workspace.Abs(rec.Dir, dir), "settings.json"))
		reserve = cmp.Or(int(max(0, settings.Get("compaction.reserveTokens").Int())), reserve)
		if enabled := settings.Get("compaction.enabled"); enabled.IsBool() {
			manual = !enabled.Bool()
		}
	}
	return func(_ string, size int, _ string) session.Window {
		return session.Window{Tokens: size, Kind: session.ModelSize, Reserve: reserve, Manual: manual}
	}
}

// MCPServers implements host.MCPLister.
func (h Host) MCPServers(rec registry.Record) []host.Server {
	servers := map[string]host.Server{}
	if rec.Env[wiredMark] != "" {
		servers[serverName] = host.Server{Name: serverName, Command: host.GraphServerCommand(h)}
	}
	for _, scope := range [][2]string{{workspace.Abs(rec.Dir, agentDir(rec.Env)), ""}, {filepath.Join(rec.Dir, ".pi"), " -l"}} {
		for name, entry := range host.ServerEntries(host.ReadJSON(filepath.Join(scope[0], "mcp.json"))) {
			if enabled := entry.Get("enabled"); enabled.Exists() && !enabled.Bool() {
				delete(servers, name)
			} else if entry.Get("command").Exists() || entry.Get("url").Exists() { // else it only amends the user's
				servers[name] = host.ParseServer(name, entry, "pi mcp remove"+scope[1])
			}
		}
	}
	return slices.SortedFunc(maps.Values(servers), host.Server.Compare)
}
