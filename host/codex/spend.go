package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"agent-hud/host"
	"agent-hud/session"
)

// Spending is what counting a rollout's requests needs of its earlier lines.
type Spending struct {
	// Itemized is set once the rollout is known to have a record for each request. Older ones have only running totals.
	Itemized bool
	Total    tokens
	// Family is a hash of the id of the oldest thread whose lines the rollout has, which is the same in all of its forks.
	Family uint64
}

// tokens are Codex's counts, in the order of tokenNames. The input includes the cached tokens, and the output the reasoning.
type tokens [4]int

var tokenNames = []string{"input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens"}

// tokensOf does not use Fields.Count, since a running total can pass its limit.
func tokensOf(usage host.Fields) (t tokens) {
	for i, name := range tokenNames {
		if raw := usage.Raw(name); raw != nil {
			n, _ := strconv.Atoi(string(raw))
			t[i] = max(0, n)
		}
	}
	return t
}

func (t tokens) usage() session.Usage {
	const most = 1 << 30 // No request is larger.
	input, output, read, written := min(t[0], most), min(t[1], most), min(t[2], most), min(t[3], most)
	return session.Usage{Input: max(0, input-read-written), Output: output, CacheRead: read, CacheWrite: written}
}

// request reads a token_usage_record.
func (r *reader) request(record host.Fields) {
	r.Itemized = true
	r.spend(cmp.Or(record.Text("response_id"), r.Thread+r.timeID()), cmp.Or(record.Text("model"), r.Model), tokensOf(record.Object("usage")))
}

func (r *reader) spend(id, model string, used tokens) {
	e := session.Event{Kind: session.Replied, ID: id, Model: model, Usage: used.usage()}
	if r.emit(r.prices.Priced(e)); !r.forHistory {
		r.Growth.Reply(session.Label(id), e.Usage.InputSide(), r.emit)
	}
}

// count reads a token_count, which Codex repeats whenever a limit or the context changes.
func (r *reader) count(e host.Fields) {
	if info := e.Object("info"); !r.Itemized && !info.Empty() {
		r.spendGrowth(info)
	}
	if r.forHistory {
		return
	}
	if limits := limitsOf(e.Object("rate_limits")); len(limits) > 0 {
		r.emit(session.Event{Kind: session.HostFigures, Figures: &session.Figures{Limits: limits}})
	}
}

// spendGrowth counts what a running total has gained. The id has no time in it, since a fork's copy has a new one.
func (r *reader) spendGrowth(info host.Fields) {
	before, total := r.Total, tokensOf(info.Object("total_token_usage"))
	if r.Total = total; total == before {
		return
	}
	var grown tokens
	for i := range grown {
		grown[i] = total[i] - before[i]
	}
	// A total may start from a parent's, or start again.
	if before == (tokens{}) || slices.Min(grown[:]) < 0 {
		grown = tokensOf(info.Object("last_token_usage"))
	}
	r.spend(fmt.Sprintf("%s:%d:%d", cmp.Or(r.Turn, strconv.FormatUint(r.Family, 36)), total[0], total[1]), r.Model, grown)
}

// limitsOf reads the account's general limits. Some models have others of their own.
func limitsOf(all host.Fields) (limits []session.Limit) {
	if id := all.Text("limit_id"); id != "" && id != "codex" {
		return nil
	}
	for _, name := range []string{"primary", "secondary"} {
		window := all.Object(name)
		minutes := window.Count("window_minutes")
		if minutes == 0 || window.Raw("used_percent") == nil {
			continue
		}
		limit := session.Limit{Name: spanName(minutes), Percent: min(max(0, window.Get("used_percent").Num), 100)}
		if at := window.Count("resets_at"); at > 0 {
			limit.Resets = time.Unix(int64(at), 0).UTC()
		}
		limits = append(limits, limit)
	}
	return limits
}

// spanName rounds to the hour, since Codex has called five hours 299 minutes.
func spanName(minutes int) string {
	switch hours := (minutes + 30) / 60; {
	case minutes < 59:
		return strconv.Itoa(minutes) + "m"
	case hours%24 == 0:
		return strconv.Itoa(hours/24) + "d"
	default:
		return strconv.Itoa(hours) + "h"
	}
}
