package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"agent-hud/internal/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/workspace"
	"agent-hud/session"
)

// Servers implements host.Host. It reads files, as `claude mcp list` would
// start every server.
func (Host) Servers(rec registry.Record) []host.Server {
	servers := map[string]host.Server{}
	add := func(file gjson.Result, prefix, remove string) {
		for name, entry := range fieldsOf(file.Get("mcpServers")) {
			server := host.Server{
				Name: session.Label(prefix + name), Command: []string{entry.Get("command").Str},
				Remove: cmp.Or(remove, shellquote.Join("claude", "mcp", "remove", session.Label(name))),
			}
			for _, arg := range entry.Get("args").Array() {
				server.Command = append(server.Command, arg.Str)
			}
			servers[prefix+name] = server
		}
	}
	if dir := rec.Env[pluginEnv]; dir != "" {
		add(readJSON(filepath.Join(dir, serversPath)), "plugin:"+pluginName+":", "")
	}
	user := readJSON(filepath.Join(cmp.Or(rec.Env[configDirEnv], rec.Env["HOME"]), ".claude.json"))
	add(user, "", "")
	projects := fieldsOf(user.Get("projects"))
	for _, dir := range slices.Compact([]string{rec.Root, rec.Dir}) {
		add(readJSON(filepath.Join(dir, ".mcp.json")), "", "")
		add(projects[dir], "", "")
		for _, name := range projects[dir].Get("disabledMcpServers").Array() {
			delete(servers, name.Str)
		}
	}
	args := rec.Process.Args()
	if slices.Contains(args, "--strict-mcp-config") {
		clear(servers)
	}
	for _, given := range flagValues(args, "--mcp-config") {
		file := gjson.Parse(given)
		if !file.IsObject() {
			file = readJSON(workspace.From(rec.Dir, given))
		}
		add(file, "", "take it out of --mcp-config")
	}
	return slices.SortedFunc(maps.Values(servers), func(a, b host.Server) int { return cmp.Compare(a.Name, b.Name) })
}

// flagValues lists what follows an option that takes any number of values.
func flagValues(args []string, flag string) (values []string) {
	taking := false
	for _, arg := range args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			values, taking = append(values, value), false
		} else if strings.HasPrefix(arg, "-") {
			taking = arg == flag
		} else if taking {
			values = append(values, arg)
		}
	}
	return values
}

// inToolNames is a server's name as it appears in mcp__server__tool.
func inToolNames(server string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, server)
}
