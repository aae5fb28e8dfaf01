package gemini

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// settings is the user's, the project's and the system's file. A later one overrides an earlier one.
type settings [3]gjson.Result

// systemSettings is the file of an administrator.
func systemSettings(system string) string {
	if system == "darwin" {
		return "/Library/Application Support/GeminiCli/settings.json"
	}
	return "/etc/gemini-cli/settings.json"
}

func readSettings(env map[string]string, dir string) (s settings) {
	user, project := filepath.Join(userDir(env), "settings.json"), filepath.Join(dir, ".gemini", "settings.json")
	for i, path := range []string{user, project, cmp.Or(env[systemSettingsEnv], systemSettings(runtime.GOOS))} {
		s[i] = host.ReadJSONC(path)
	}
	return s
}

func (s settings) get(path string) (value gjson.Result) {
	for _, file := range s {
		if set := file.Get(path); set.Exists() {
			value = set
		}
	}
	return value
}

// lists reports whether any of the files has name in the list at path.
func (s settings) lists(path, name string) bool {
	return slices.ContainsFunc(s[:], func(file gjson.Result) bool {
		return slices.ContainsFunc(file.Get(path).Array(), func(item gjson.Result) bool { return item.Str == name })
	})
}

// extensionDirs lists the folders that the installed extensions are loaded from.
func extensionDirs(env map[string]string) (dirs []string) {
	root := filepath.Join(userDir(env), "extensions")
	entries, _ := host.ListDir(root)
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		if origin := host.ReadJSON(filepath.Join(dir, ".gemini-extension-install.json")); origin.Get("type").Str == "link" {
			dir = origin.Get("source").Str
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// disabledIn reports whether `gemini extensions disable` has turned an extension off for a directory.
// The last rule that covers the directory decides.
func disabledIn(env map[string]string, extension, dir string) (disabled bool) {
	file := host.ReadJSON(filepath.Join(userDir(env), "extensions", "extension-enablement.json"))
	dir = strings.TrimSuffix(host.RealDir(dir), "/") + "/"
	for _, rule := range file.Get(gjson.Escape(extension) + ".overrides").Array() {
		path, disables := strings.CutPrefix(rule.Str, "!")
		if path, below := strings.CutSuffix(path, "*"); dir == path || below && strings.HasPrefix(dir, path) {
			disabled = disables
		}
	}
	return disabled
}

// ContextWindow implements host.ContextSizer. No record states the size, so it is the one that Gemini CLI assumes.
func (Host) ContextWindow(rec registry.Record, _ int64) host.WindowFunc {
	threshold := readSettings(rec.Env, rec.Dir).get("model.compressionThreshold").Num
	if threshold <= 0 {
		threshold = 0.5
	}
	return func(model string, size int, _ string) session.Window {
		assumed := 0
		if strings.HasPrefix(model, "gemini-") {
			assumed = 1 << 20
		} else if strings.HasPrefix(model, "gemma-4-") {
			assumed = 256_000
		}
		tokens := cmp.Or(size, assumed)
		return session.Window{Tokens: tokens, Kind: session.ModelSize, Inferred: size == 0, Reserve: int(float64(tokens) * max(0, 1-threshold))}
	}
}

// MCPServers implements host.MCPLister. A server in the settings replaces an extension's of the same name.
func (Host) MCPServers(rec registry.Record) []host.Server {
	servers := map[string]host.Server{}
	for _, dir := range extensionDirs(rec.Env) {
		manifest := host.ReadJSON(filepath.Join(dir, manifestPath))
		extension := manifest.Get("name").Str
		if disabledIn(rec.Env, extension, rec.Dir) {
			continue
		}
		for name, entry := range host.ServerEntries(manifest) {
			server := host.ParseServer(name, entry, "gemini mcp disable")
			servers[server.Name] = server
		}
	}
	files := readSettings(rec.Env, rec.Dir)
	for i, remove := range []string{"gemini mcp remove --scope user", "gemini mcp remove", "gemini mcp disable"} {
		for name, entry := range host.ServerEntries(files[i]) {
			server := host.ParseServer(name, entry, remove)
			servers[server.Name] = server
		}
	}
	switches := host.ReadJSON(filepath.Join(userDir(rec.Env), "mcp-server-enablement.json"))
	maps.DeleteFunc(servers, func(name string, _ host.Server) bool {
		return switches.Get(gjson.Escape(strings.ToLower(name))+".enabled").Type == gjson.False ||
			files.lists("mcp.excluded", name) || files.get("mcp.allowed.#").Int() > 0 && !files.lists("mcp.allowed", name)
	})
	return slices.SortedFunc(maps.Values(servers), host.Server.Compare)
}
