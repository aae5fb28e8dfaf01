package claude

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/config"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/store"
	"agent-hud/workspace"
)

// subcommands are the first arguments that start no session.
var subcommands = []string{"auth", "config", "doctor", "install", "mcp", "plugin", "plugins", "setup-token", "update", "upgrade"}

// Launch implements host.Host.
func (h Host) Launch(args []string, cfg config.Config) (host.Launch, error) {
	p := newPlugin(cfg, versionOnPath(""))
	// Named by content, so that a start with other settings leaves running agents alone.
	dir := filepath.Join(runDir(), store.Key(jsonfile.EncodeIndented(p)))
	headless := slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains([]string{"-p", "--print", "-h", "--help", "-v", "--version"}, arg)
	})
	launch := host.Launch{Interactive: !headless && (len(args) == 0 || !slices.Contains(subcommands, args[0]))}
	var tap []string
	var err error
	if launch.Interactive {
		tap, err = tapFlag(".", args)
	}
	launch.Command = slices.Concat([]string{h.Name(), "--plugin-dir=" + dir}, tap, args)
	now := time.Now()
	err = errors.Join(err, p.write(dir), os.Chtimes(dir, now, now))
	store.Log(h.Name(), sweepPlugins(now))
	return launch, err
}

// jsonArgument reads an option's value that is either JSON or the path of a file.
func jsonArgument(dir, given string) gjson.Result {
	if value := gjson.Parse(given); value.IsObject() {
		return value
	}
	return host.ReadJSON(workspace.Abs(dir, given))
}

// flagValue is the last value of an option that takes one.
func flagValue(args []string, flag string) (value string) {
	for i, arg := range args {
		if joined, ok := strings.CutPrefix(arg, flag+"="); ok {
			value = joined
		} else if arg == flag && i+1 < len(args) {
			value = args[i+1]
		}
	}
	return value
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
