package codex

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"agent-hud/cgc/client"
	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/regular"
)

const (
	serverName  = "cgc"
	serverTable = "mcp_servers." + serverName
)

// serverSettings are the members of our graph server's table. Codex gives a server only the variables that it names.
func serverSettings() []string {
	command := host.GraphServerCommand(Host{})
	variables := append([]string{homeEnv, "AGENT_HUD_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"}, config.EnvNames()...)
	return []string{"command = " + jsonfile.Encode(command[0]), "args = " + jsonfile.Encode(command[1:]), "env_vars = " + jsonfile.Encode(variables)}
}

func (s settings) lacksGraphServer() bool {
	_, taken := s.Servers[serverName]
	return !taken && !slices.ContainsFunc(s.enabledServers(), host.Server.IsGraph)
}

func (s settings) hasOurServer() bool {
	return slices.Contains(s.Servers[serverName].Args, "--"+host.WiredFlag)
}

// addServerSteps appends our server to config.toml, unless the user has a graph server of their own.
func addServerSteps(made *created) ([]host.Step, error) {
	if !client.Installed() { // Any server makes `codex exec` slower to exit.
		return removeServerSteps(*made)
	}
	path := settingsPath(environment())
	s, text, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	if s.hasOurServer() && s.Servers[serverName].Command != host.GraphServerCommand(Host{})[0] {
		text = []byte(withoutOurServer(string(text)))
	} else if !s.lacksGraphServer() {
		return nil, nil
	}
	if host.EntryExists(path) && !regular.Exists(path) {
		return nil, fmt.Errorf("%s is a broken link", path)
	}
	made.note(path, host.EntryExists(path))
	newline := "\n"
	if strings.Contains(string(text), "\r\n") {
		newline = "\r\n"
	}
	text = append(text, newline+"["+serverTable+"]"+newline+strings.Join(serverSettings(), newline)+newline...)
	if _, err := parseSettings(text); err != nil {
		return nil, fmt.Errorf("cannot add [%s] to %s: %w", serverTable, path, err)
	}
	return []host.Step{step("add the code graph's MCP server to "+path, func() error { return regular.Replace(path, text) })}, nil
}

func removeServerSteps(made created) ([]host.Step, error) {
	path := settingsPath(environment())
	s, text, err := readSettings(path)
	if !strings.Contains(string(text), host.WiredFlag) || err == nil && !s.hasOurServer() {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text = []byte(withoutOurServer(string(text)))
	left, err := parseSettings(text)
	if _, stays := left.Servers[serverName]; stays || err != nil {
		return nil, fmt.Errorf("%s in %s was rewritten; first run `codex mcp remove %s`", serverTable, path, serverName)
	}
	return []host.Step{step("remove the code graph's MCP server from "+path, func() error {
		if len(text) == 0 && made.has(path) {
			return os.Remove(path)
		}
		return regular.Replace(path, text)
	})}, nil
}

// withoutOurServer cuts out our table, and any below it, in which Codex keeps approvals. Each goes with the line
// break that was added before it. Comments stay.
func withoutOurServer(text string) string {
	var kept []string
	ours := false
	joinedAt := 0 // how many lines came before our table, if no blank one did: the file then had no final line break
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if strings.HasPrefix(content, "[") {
			isServer := strings.HasPrefix(content, "["+serverTable+"]")
			ours = isServer || strings.HasPrefix(content, "["+serverTable+".")
			if n := len(kept); ours && n > 0 && strings.TrimSpace(kept[n-1]) == "" {
				kept[n-1] = strings.TrimRight(kept[n-1], "\r\n")
			} else if isServer {
				joinedAt = n
			}
		}
		if !ours || content == "" || strings.HasPrefix(content, "#") {
			kept = append(kept, line)
		}
	}
	before, after := strings.Join(kept[:joinedAt], ""), strings.Join(kept[joinedAt:], "")
	if after == "" {
		return strings.TrimRight(before, "\r\n")
	}
	return before + after
}
