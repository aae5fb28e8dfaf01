package claude

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// settings returns those of the session's settings files that can be read, the strongest last.
// The error names the others.
func settings(rec registry.Record) (files []*jsonfile.File, err error) {
	for _, path := range []string{
		filepath.Join(configDir(rec.Env), "settings.json"),
		filepath.Join(rec.Dir, ".claude", "settings.json"),
		filepath.Join(rec.Dir, ".claude", "settings.local.json"),
	} {
		if file, readErr := jsonfile.Read(path); readErr != nil {
			err = errors.Join(err, readErr)
		} else {
			files = append(files, file)
		}
	}
	return files, err
}

const (
	longContextMark = "[1m]"
	longContext     = 1_000_000
	// compactionReserve is the buffer that /context shows.
	compactionReserve = 33_000
)

// windowSettings holds the user's settings for the context's size.
type windowSettings struct {
	compactAt   int
	longContext bool
}

// ContextWindow implements host.ContextSizer.
func (Host) ContextWindow(rec registry.Record) host.WindowFunc {
	var w windowSettings
	files, _ := settings(rec)
	for _, file := range files {
		w.compactAt = cmp.Or(int(file.Get("autoCompactWindow").Int()), w.compactAt)
		if model := file.Get("model"); model.Exists() {
			w.longContext = strings.HasSuffix(strings.ToLower(model.Str), longContextMark)
		}
	}
	if tokens, err := strconv.Atoi(strings.Replace(strings.ToLower(rec.Env[windowEnv]), "k", "000", 1)); err == nil {
		w.compactAt = tokens
	}
	return w.window
}

// window is what Claude Code measures its context against, which on newer models
// is well below the size that it reports.
func (w windowSettings) window(model string, size int) session.Window {
	window := session.Window{Tokens: size, Kind: session.ModelSize, Reserve: compactionReserve}
	if size == 0 && w.longContext {
		window.Tokens, window.Inferred = longContext, true
	}
	limit := cmp.Or(max(0, w.compactAt), defaultWindow(price.Canonical(model)))
	if limit > 0 && (window.Tokens == 0 || limit < window.Tokens) {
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
