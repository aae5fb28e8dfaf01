package claude

import (
	"errors"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/version"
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
	size, agentVersion := int(context.Get("context_window_size").Int()), line.Text("version")
	// Until a process makes its first request, it tells of no cache, and measures a resumed or forked
	// context against the model's whole size. That says nothing of where it will compact.
	if line.Raw("prompt_cache") == nil && agentVersion != "" && !version.Older(agentVersion, firstWithDefaultWindows) && quote.Fits(size) {
		quote.Percent = 0
	}
	for _, names := range [][2]string{{"5h", "five_hour"}, {"7d", "seven_day"}} {
		if limit := line.Get("rate_limits").Get(names[1]); limit.Get("used_percentage").Type == gjson.Number {
			quote.Limits = append(quote.Limits, session.Limit{Name: names[0], Percent: limit.Get("used_percentage").Num, Resets: moment(limit.Get("resets_at"))})
		}
	}
	return session.Event{
		Kind: session.HostFigures, At: at, Session: line.Text("session_id"), Figures: quote,
		Model: modelID(line.Get("model").Get("id").Str), Window: size,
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
