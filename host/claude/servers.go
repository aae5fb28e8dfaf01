package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

// MCPServers implements host.MCPLister. It reads files, as `claude mcp list` would
// start every server. ~/.claude.json grows to many megabytes, so this is not for hooks.
func (Host) MCPServers(rec registry.Record) []host.Server {
	servers := map[string]host.Server{}
	add := func(file gjson.Result, prefix, remove string) {
		for name, entry := range host.ServerEntries(file) {
			server := host.ParseServer(prefix+name, entry, "claude mcp remove")
			server.Remove = cmp.Or(remove, server.Remove)
			servers[prefix+name] = server
		}
	}
	if dir := rec.Env[pluginEnv]; dir != "" {
		add(host.ReadJSON(filepath.Join(dir, serversPath)), "plugin:"+pluginName+":", "")
	}
	user := host.ReadJSON(userStatePath(rec.Env))
	add(user, "", "")
	projects := user.Get("projects")
	own := []gjson.Result{projects.Get(gjson.Escape(rec.Root)), projects.Get(gjson.Escape(rec.Dir))}
	for name, entry := range projectServers(rec, own) {
		servers[name] = host.ParseServer(name, entry, "claude mcp remove")
	}
	for _, project := range own {
		add(project, "", "")
		for _, name := range project.Get("disabledMcpServers").ForEach {
			delete(servers, name.Str)
		}
	}
	args := rec.Process.Args()
	if slices.Contains(args, "--strict-mcp-config") {
		clear(servers)
	}
	for _, given := range flagValues(args, "--mcp-config") {
		add(jsonArgument(rec.Dir, given), "", "take it out of --mcp-config")
	}
	return slices.SortedFunc(maps.Values(servers), host.Server.Compare)
}

// projectServers merges every .mcp.json from the top of the file system down to the agent's directory,
// less the servers that the user has turned down in the settings or in these entries of .claude.json.
func projectServers(rec registry.Record, projects []gjson.Result) map[string]gjson.Result {
	entries := map[string]gjson.Result{}
	for dir, last := rec.Dir, ""; filepath.IsAbs(dir) && dir != last; dir, last = filepath.Dir(dir), dir {
		for name, entry := range host.ServerEntries(host.ReadJSON(filepath.Join(dir, ".mcp.json"))) {
			if _, nearer := entries[name]; !nearer {
				entries[name] = entry
			}
		}
	}
	const key = "disabledMcpjsonServers"
	drop := func(names gjson.Result) {
		for _, name := range names.ForEach {
			delete(entries, name.Str)
		}
	}
	for _, get := range settingLayers(rec, rec.Process.Args(), managedDir(runtime.GOOS)) {
		drop(get(key))
	}
	for _, project := range projects {
		drop(project.Get(key))
	}
	return entries
}
