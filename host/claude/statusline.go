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

// tapScript runs the user's own command even where our program is missing, as on another machine
// with the same settings.
const tapScript = `test -x "$0" && exec "$0" statusline -- "$1"; eval "$1"`

// statusLine is the command in Claude Code's statusLine setting.
type statusLine struct {
	program string // ours, which runs first; empty if the line is not tapped
	user    string // the user's own command
}

// parseStatusLine takes a tapped command apart. One that the user wrote or changed is all theirs.
func parseStatusLine(command string) statusLine {
	words, _ := shellquote.Split(command)
	if len(words) != 5 || words[2] != tapScript || shellquote.Join(words...) != command {
		return statusLine{user: command}
	}
	return statusLine{program: words[3], user: words[4]}
}

// tapped returns the command that runs our hook program, and then the user's own.
func (l statusLine) tapped() string {
	return shellquote.Join("sh", "-c", tapScript, binary.HookPath(), l.user)
}

// tapFlag returns the argument that taps the user's status line for one start.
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
	line["type"], line["command"] = cmp.Or(line["type"], any("command")), parseStatusLine(command).tapped()
	// In a file, as other users can see a command line.
	text := indented(map[string]any{"statusLine": line})
	path := store.Path(Host{}.Name(), "run", store.Key(text)+".json")
	return []string{"--settings=" + path}, store.WriteFile(path, []byte(text))
}
