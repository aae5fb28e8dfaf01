package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"agent-hud/fifo"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/version"
	"agent-hud/session"
	"agent-hud/session/price"
)

const (
	longContextMark = "[1m]"
	longContext     = 1_000_000
	shortContext    = 200_000
	// These are the buffers that /context shows, with and without automatic compaction.
	compactionReserve = 33_000
	manualReserve     = 3_000
	// The default windows were measured on one version, and an older one is known to have none.
	firstWithDefaultWindows = "2.1.358"
	lastWithoutThem         = "2.1.240"
)

// windowSettings holds the user's settings for the context's size.
type windowSettings struct {
	compactAt                  int
	longContext, noLongContext bool
	manual                     bool
}

// ContextWindow implements host.ContextSizer.
func (Host) ContextWindow(rec registry.Record, budget int64) host.WindowFunc {
	return readWindowSettings(rec, rec.Process.Args(), managedDir(runtime.GOOS), budget).window
}

func readWindowSettings(rec registry.Record, args []string, managed string, budget int64) (w windowSettings) {
	var model string
	var automatic gjson.Result
	for _, get := range settingLayers(rec, args, managed) {
		w.compactAt = cmp.Or(int(get("autoCompactWindow").Int()), w.compactAt)
		model = cmp.Or(get("model").Str, model)
		if value := get("autoCompactEnabled"); value.IsBool() {
			automatic = value
		}
	}
	if tokens, err := strconv.Atoi(strings.Replace(strings.ToLower(rec.Env[windowEnv]), "k", "000", 1)); err == nil {
		w.compactAt = tokens
	}
	if !automatic.Exists() {
		automatic = userState(rec.Env, "autoCompactEnabled", budget)
	}
	w.manual = automatic.Type == gjson.False || isOn(rec.Env[noCompactEnv]) || isOn(rec.Env[noAutoCompactEnv])
	w.longContext = strings.HasSuffix(strings.ToLower(cmp.Or(flagValue(args, "--model"), rec.Env[modelEnv], model)), longContextMark)
	w.noLongContext = isOn(rec.Env[noLongContextEnv])
	return w
}

func userStatePath(env map[string]string) string {
	return filepath.Join(cmp.Or(env[configDirEnv], env["HOME"]), ".claude.json")
}

// userStates has the latest stampedMember for each userStateQuery. Without it a list would read the file for each session.
var userStates sync.Map

type userStateQuery struct {
	path, name string
	budget     int64
}

type stampedMember struct {
	stamp uint64
	value gjson.Result
}

// userState reads one member of a file that grows to many megabytes.
func userState(env map[string]string, name string, budget int64) gjson.Result {
	query := userStateQuery{userStatePath(env), name, budget}
	member := stampedMember{stamp: host.Stamp(query.path)}
	if stored, ok := userStates.Load(query); ok && stored.(stampedMember).stamp == member.stamp {
		return stored.(stampedMember).value
	}
	raw, err := regular.Read(query.path, min(budget, fifo.LineLimit))
	if err != nil {
		return gjson.Result{}
	} else if bytes.Contains(raw, []byte(name)) {
		member.value = gjson.GetBytes(raw, name)
	}
	userStates.Store(query, member)
	return member.value
}

// isOn reads a switch in the environment as Claude Code does.
func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// window is what Claude Code measures its context against, which on newer models
// is well below the size that it reports.
func (w windowSettings) window(model string, size int, agentVersion string) session.Window {
	window := session.Window{Tokens: size, Kind: session.ModelSize, Reserve: compactionReserve, Manual: w.manual}
	usual, older := defaultWindow(price.Canonical(model)), version.Older(agentVersion, firstWithDefaultWindows)
	switch {
	case size > 0:
		// A version in between may have a default that we have not measured.
		window.Inferred = usual > 0 && usual < size && older && version.Older(lastWithoutThem, agentVersion) && !w.manual
	case w.noLongContext:
		window.Tokens, window.Inferred = shortContext, true
	case w.longContext || usual > 0 && !older:
		window.Tokens, window.Inferred = longContext, true
	}
	if w.manual {
		window.Reserve = manualReserve
		return window
	}
	if older {
		usual = 0
	}
	if limit := cmp.Or(max(0, w.compactAt), usual); limit > 0 && (window.Tokens == 0 || limit < window.Tokens) {
		window.Tokens, window.Kind, window.Inferred = limit, session.CompactionLimit, w.compactAt <= 0
	}
	return window
}

// defaultWindow returns the default limit that /context shows for a model, or 0 for
// older models, which use their whole size.
func defaultWindow(model string) int {
	switch strings.TrimPrefix(model, "claude-") {
	case "fable-5", "fable-5-1", "fable-5-2", "mythos-5", "mythos-5-1", "mythos-5-2",
		"opus-4-7", "opus-4-8", "opus-5", "opus-5-5", "opus-5-6",
		"sonnet-5", "sonnet-5-5", "sonnet-5-6", "haiku-5-5":
		return 400_000
	default:
		return 0
	}
}
