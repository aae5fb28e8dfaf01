package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/shell"
	"agent-hud/session"
)

const maxSettingsSize = 2 << 20

// settings is what we use of config.toml.
type settings struct {
	CompactAt int               `toml:"model_auto_compact_token_limit"`
	Servers   map[string]server `toml:"mcp_servers"`
	Features  struct{ Hooks *bool }
	Hooks     struct{ State map[string]hookState }
}

type server struct {
	Command string
	Args    []string
	Enabled *bool
}

// hookState is the user's answer to the review of one hook.
type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

func settingsPath(env map[string]string) string { return filepath.Join(codexHome(env), "config.toml") }

// readSettings also returns the file's text. A missing file is an empty one.
func readSettings(path string) (s settings, text []byte, err error) {
	if text, err = regular.Read(path, maxSettingsSize); errors.Is(err, fs.ErrNotExist) {
		return s, nil, nil
	} else if err == nil {
		s, err = parseSettings(text)
	}
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", path, err)
	}
	return s, text, err
}

func parseSettings(text []byte) (s settings, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &s)
	return s, err
}

// sessionSettings lays the project's settings over the user's, and the command line's over both, key by key.
func sessionSettings(rec registry.Record) settings {
	all := settings{Servers: map[string]server{}}
	add := func(s settings) {
		all.CompactAt = cmp.Or(s.CompactAt, all.CompactAt)
		for name, next := range s.Servers {
			last := all.Servers[name]
			if next.Args == nil {
				next.Args = last.Args
			}
			all.Servers[name] = server{cmp.Or(next.Command, last.Command), next.Args, cmp.Or(next.Enabled, last.Enabled)}
		}
	}
	for _, path := range []string{settingsPath(rec.Env), filepath.Join(cmp.Or(rec.Root, rec.Dir), ".codex/config.toml")} {
		s, _, _ := readSettings(path)
		add(s)
	}
	args := argumentsOf(rec.Process)
	for i := 1; i < len(args); i++ {
		if args[i-1] == "-c" || args[i-1] == "--config" {
			s, _ := parseSettings([]byte(args[i]))
			add(s)
		}
	}
	return all
}

// MCPServers implements host.MCPLister.
func (Host) MCPServers(rec registry.Record) []host.Server {
	return sessionSettings(rec).enabledServers()
}

func (s settings) enabledServers() (servers []host.Server) {
	for _, name := range slices.Sorted(maps.Keys(s.Servers)) {
		if entry := s.Servers[name]; !isOff(entry.Enabled) {
			name = session.Label(name)
			servers = append(servers, host.Server{Name: name, Command: entry.commandLine(), Remove: shell.Join("codex", "mcp", "remove", name)})
		}
	}
	return servers
}

func (s server) commandLine() []string { return append([]string{s.Command}, s.Args...) }

// ContextWindow implements host.ContextSizer. Codex reports 95% of the model's size, and compacts at 90% unless told to sooner.
func (Host) ContextWindow(rec registry.Record, _ int64) host.WindowFunc {
	limit := sessionSettings(rec).CompactAt
	return func(_ string, size int, _ string) session.Window {
		compactAt := size * 90 / 95
		if limit > 0 {
			compactAt = min(compactAt, limit)
		}
		return session.Window{Tokens: size, Kind: session.ModelSize, Reserve: size - compactAt}
	}
}
