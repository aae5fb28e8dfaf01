package claude

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/jsonfile"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// DecodeStatusLine implements host.StatusLineDecoder.
func (Host) DecodeStatusLine(input []byte, at time.Time) (session.Event, error) {
	line := host.FieldsOf(input)
	if line.Text("session_id") == "" {
		return session.Event{}, errors.New("the status line's input names no session")
	}
	context := line.Object("context_window")
	quote := &session.Figures{
		Cost:   line.Object("cost").Dollars("total_cost_usd"),
		Tokens: usageOf(context.Object("current_usage")).InputSide(), TokensAt: at, Percent: context.Get("used_percentage").Float(),
		NoReply:    string(context.Raw("current_usage")) == "null" && string(context.Raw("used_percentage")) == "null",
		CacheUntil: moment(line.Get("prompt_cache").Get("expires_at")),
	}
	for _, names := range [][2]string{{"5h", "five_hour"}, {"7d", "seven_day"}} {
		if limit := line.Get("rate_limits").Get(names[1]); limit.Get("used_percentage").Type == gjson.Number {
			quote.Limits = append(quote.Limits, session.Limit{Name: names[0], Percent: limit.Get("used_percentage").Num, Resets: moment(limit.Get("resets_at"))})
		}
	}
	return session.Event{
		Kind: session.HostFigures, At: at, Session: line.Text("session_id"), Figures: quote,
		Model: modelID(line.Get("model").Get("id").Str), Window: int(context.Get("context_window_size").Int()),
		Effort: line.Object("effort").Text("level"),
	}.Sanitize(), nil
}

// moment reads seconds since the epoch.
func moment(seconds gjson.Result) time.Time {
	if seconds.Int() <= 0 || seconds.Int() > math.MaxUint32 {
		return time.Time{}
	}
	return time.Unix(seconds.Int(), 0).UTC()
}

// tapFlag returns the argument that taps the user's status line for one start.
func tapFlag(dir string, args []string) ([]string, error) {
	// With these we cannot tell which status line is theirs.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--setting") }) {
		return nil, nil
	}
	files, err := settings(registry.Record{Dir: dir, Env: environment()})
	if err != nil {
		return nil, nil //nolint:nilerr // Nor can we if Claude Code reads a file that we cannot. Check names it.
	}
	line := map[string]json.RawMessage{"type": json.RawMessage(`"command"`)}
	for _, file := range files {
		if entry := file.Get("statusLine"); entry.IsObject() {
			_ = json.Unmarshal([]byte(entry.Raw), &line) // Any object fits.
		}
	}
	line["command"] = json.RawMessage(jsonfile.Encode(parseStatusLine(gjson.ParseBytes(line["command"]).Str).tapped()))
	// In a file, as other users can see a command line.
	text := jsonfile.Encode(map[string]any{"statusLine": line})
	path := store.Path(Host{}.Name(), "run", store.Key(text)+".json")
	return []string{"--settings=" + path}, store.WriteFile(path, []byte(text))
}
