package claude

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/binary"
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
	}.Sanitize(), nil
}

// moment reads seconds since the epoch.
func moment(seconds gjson.Result) time.Time {
	if seconds.Int() <= 0 || seconds.Int() > math.MaxUint32 {
		return time.Time{}
	}
	return time.Unix(seconds.Int(), 0).UTC()
}

// tapScript keeps the person's own line alive where we are missing, as on another machine with the same settings.
const tapScript = `test -x "$0" && exec "$0" statusline -- "$1"; eval "$1"`

// tapping is the command line of the tap, which goes on to run the person's own.
func tapping(theirs string) string {
	return shellquote.Join("sh", "-c", tapScript, binary.Path(), theirs)
}

// tapped is the reverse of tapping. A line that the person wrote or changed is theirs.
func tapped(command string) (theirs string, isOurs bool) {
	words, _ := shellquote.Split(command)
	if len(words) != 5 || words[2] != tapScript || shellquote.Join(words...) != command {
		return command, false
	}
	return words[4], true
}

// tapFlag has the tap stand in for the person's status line, for one start.
func tapFlag(dir string, args []string) ([]string, error) {
	// With these we cannot tell which status line is theirs.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--setting") }) {
		return nil, nil
	}
	line := map[string]any{}
	for _, file := range settings(registry.Record{Dir: dir, Env: environment()}) {
		for name, value := range file.Get("statusLine").Map() {
			line[name] = value.Value()
		}
	}
	command, _ := line["command"].(string)
	theirs, _ := tapped(command)
	line["type"], line["command"] = cmp.Or(line["type"], any("command")), tapping(theirs)
	// In a file, as other users can see a command line.
	text := indented(map[string]any{"statusLine": line})
	path := store.Path(Host{}.Name(), "run", store.Key(text)+".json")
	return []string{"--settings=" + path}, store.WriteFile(path, []byte(text))
}
