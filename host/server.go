package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/shell"
	"agent-hud/session"
	"agent-hud/workspace"
)

// WiredFlag marks an `agent-hud mcp` command that we configured. Its value is the host.
const WiredFlag = "wired-into"

// GraphServerCommand is the MCP server that `run` and `install` configure for a host.
func GraphServerCommand(h Host) []string {
	return []string{binary.Path(), "mcp", "--" + WiredFlag, h.Name()}
}

// CurrentAgent builds a record for MCPServers from the environment of this process,
// for callers that have no session.
func CurrentAgent(agent proc.ID, dir string) registry.Record {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return registry.Record{Dir: dir, Root: workspace.Root(dir), Process: agent, Env: env}
}

// Server is a configured MCP server.
type Server struct {
	Name    string
	Command []string
	// Remove tells the user how to remove it.
	Remove string
}

// maxServerList is far above any real mcpServers object. Parsed, one takes up to a hundred times its size.
const maxServerList = 256 << 10

// ServerEntries returns the members of a file's mcpServers object, or none if that is too large.
func ServerEntries(file gjson.Result) map[string]gjson.Result {
	if list := file.Get("mcpServers"); len(list.Raw) <= maxServerList {
		return list.Map()
	}
	return nil
}

// ParseServer reads one entry of an mcpServers object. The server's name is appended to the remove command.
func ParseServer(name string, entry gjson.Result, remove string) Server {
	name = session.Label(name)
	server := Server{Name: name, Command: []string{entry.Get("command").Str}, Remove: remove + " " + shell.Join(name)}
	for _, arg := range entry.Get("args").Array() {
		server.Command = append(server.Command, arg.Str)
	}
	return server
}

// Compare orders servers by name.
func (s Server) Compare(other Server) int { return strings.Compare(s.Name, other.Name) }

// IsCGC reports whether the server is cgc's own, however it is launched.
func (s Server) IsCGC() bool { return s.runs("cgc", "codegraphcontext") }

// IsGraph reports whether the server is cgc's own or ours.
func (s Server) IsGraph() bool {
	return s.IsCGC() || s.runs("agent-hud") && slices.Contains(s.Command, "mcp")
}

// IsUsersGraph reports whether it is a graph server that the user configured, not we.
func (s Server) IsUsersGraph() bool {
	return s.IsGraph() && !slices.Contains(s.Command, "--"+WiredFlag)
}

func (s Server) runs(programs ...string) bool {
	return slices.ContainsFunc(s.Command, func(entry string) bool {
		// An entry may be a whole shell command, or a package with its version.
		words := strings.FieldsFunc(entry, func(r rune) bool { return strings.ContainsRune(" @=", r) })
		return slices.ContainsFunc(words, func(word string) bool {
			name, _, _ := strings.Cut(filepath.Base(word), ".")
			return slices.Contains(programs, name)
		})
	})
}
