package hud

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"agent-hud/history/usage"
	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const (
	usageGap = 2
	// A bar is left out rather than be narrower than minUsageBar.
	minUsageBar, maxUsageBar = 8, 36
	// A long label is cut to roomyLabel to keep each kind of token, and to tightLabel to keep their sum.
	roomyLabel, tightLabel = 34, 14
	// partialMark follows a sum that leaves out models with no price.
	partialMark = "+"
)

// tokenColumn is a column of counts.
type tokenColumn struct {
	title string
	count func(session.Usage) int
}

var (
	tokensByKind = []tokenColumn{
		{"Input", func(u session.Usage) int { return u.Input }},
		{"Output", func(u session.Usage) int { return u.Output }},
		{"Cache read", func(u session.Usage) int { return u.CacheRead }},
		{"Cache write", func(u session.Usage) int { return u.CacheWrite }},
	}
	tokensInAll = []tokenColumn{{"Tokens", session.Usage.Total}}
)

func (c tokenColumn) width() int { return usageGap + len(c.title) }

// usageLayout is the widths of a table's columns.
type usageLayout struct {
	label, cost, bar int
	tokens           []tokenColumn
}

// PrintUsage writes a table of spending, with a bar for each row's cost.
func PrintUsage(w io.Writer, table usage.Table, opts Options, width int) error {
	out, s := staticScene(w, opts, time.Time{})
	s.width = width
	p := printer{out: out, palette: &s.th.Palette}
	for _, l := range s.usageTable(table) {
		p.print(1, l.cut(width-1, ""))
	}
	return p.flush()
}

func (s scene) usageTable(table usage.Table) []line {
	title := styled(theme.Muted, strings.ToUpper(string(table.By[:1]))+string(table.By[1:]))
	if table.By == usage.ByWeek {
		title = styled(theme.Muted, "Week of")
	}
	var labels []line
	widest, highest := max(title.width(), len("Total")), 0.0
	for i, row := range table.Rows {
		labels = append(labels, s.usageLabel(table.By, row))
		if widest = max(widest, labels[i].width()); row.USD != nil {
			highest = max(highest, *row.USD)
		}
	}
	// The total is the widest figure, but for a fraction of a cent.
	l := fitUsage(s.width-2, widest, usageGap+max(s.spent(theme.Text, table.Total).width(), len("~$0.001"+partialMark)))
	if highest == 0 {
		l.bar = 0
	}

	heading := title.cut(l.label, "").pad(l.label)
	for _, column := range l.tokens {
		heading = concat(heading, styled(theme.Muted, column.title).padLeft(column.width()))
	}
	heading = concat(heading, styled(theme.Muted, "Cost ").padLeft(l.cost))
	rule := repeat(theme.Faint, s.th.Rule, heading.width()+l.bar)
	lines := append(s.daysNote(table.Days), heading, rule)
	for i, row := range table.Rows {
		lines = append(lines, append(s.usageRow(l, labels[i], row.Sum, theme.Text), s.usageBar(l, row.USD, highest)...))
	}
	lines = append(lines, rule, s.usageRow(l, styled(theme.Strong, "Total"), table.Total, theme.Strong))
	return append(lines, s.unpricedNote(table.Total.Unpriced)...)
}

// fitUsage gives up the kinds of token first, then the bar, then the tokens.
func fitUsage(width, label, cost int) (l usageLayout) {
	for _, try := range []usageLayout{
		{tokens: tokensByKind, label: roomyLabel, bar: minUsageBar},
		{tokens: tokensInAll, label: tightLabel, bar: minUsageBar},
		{tokens: tokensInAll, label: tightLabel},
		{},
	} {
		room := width - cost
		for _, column := range try.tokens {
			room -= column.width()
		}
		l = usageLayout{tokens: try.tokens, cost: cost, label: max(min(label, room-try.bar), 0)}
		if try.bar > 0 {
			l.bar = min(room-l.label, maxUsageBar)
		}
		if l.label >= min(label, try.label) {
			break
		}
	}
	return l
}

func (s scene) usageLabel(by usage.Grouping, row usage.Row) line {
	switch {
	case row.Key == "":
		return styled(theme.Muted, s.th.Unknown)
	case by == usage.ByDay:
		date, _ := time.Parse(time.DateOnly, row.Key)
		return concat(styled(theme.Text, row.Label), styled(theme.Muted, date.Format(" Mon")))
	case by == usage.BySession:
		return join(space(1), styled(theme.Muted, row.Label), styled(theme.Text, row.Name))
	}
	return styled(theme.Text, row.Label)
}

func (s scene) usageRow(l usageLayout, label line, sum usage.Sum, role theme.Role) line {
	row := slices.Grow(label.cut(l.label, s.th.Ellipsis).pad(l.label), 2*len(l.tokens)+5) // for each figure, and a bar
	for _, column := range l.tokens {
		row = append(row, styled(role, format.Tokens(column.count(sum.Usage))).padLeft(column.width())...)
	}
	return append(row, s.spent(role, sum).padLeft(l.cost)...)
}

// spent is a sum's cost, and then a cell for partialMark.
func (s scene) spent(role theme.Role, sum usage.Sum) line {
	mark := space(1)
	if sum.Partial() {
		mark = styled(theme.Warn, partialMark)
	}
	return concat(styled(role, format.Cost(session.Cost{USD: sum.USD}, s.th.Glyphs)), mark)
}

func (s scene) usageBar(l usageLayout, usd *float64, highest float64) line {
	if l.bar == 0 || usd == nil || *usd == 0 {
		return nil
	}
	cells := int(math.Round(*usd / highest * float64(l.bar-1)))
	if cells == 0 {
		return concat(space(1), styled(theme.Accent, s.th.Track))
	}
	return concat(space(1), repeat(theme.Accent, s.th.Filled, cells))
}

// daysNote says how --since and --until were read.
func (s scene) daysNote(days usage.Days) []line {
	var text string
	switch first, last := days.First.Format(time.DateOnly), days.Last.Format(time.DateOnly); {
	case days.First.IsZero() && days.Last.IsZero():
		return nil
	case days.First.IsZero():
		text = "Up to " + last
	case days.Last.IsZero():
		text = "Since " + first
	default:
		text = first + " to " + last
	}
	return append(wrap(theme.Strong, text, s.width-2, math.MaxInt, ""), nil)
}

// unpricedNote names the models that the costs leave out.
func (s scene) unpricedNote(models []string) []line {
	if len(models) == 0 {
		return nil
	}
	text := fmt.Sprintf("A cost with %s or %s leaves out what has no price: %s. Add prices in prices.toml.", partialMark, s.th.Unknown, strings.Join(models, ", "))
	return append([]line{nil}, wrap(theme.Muted, text, s.width-2, math.MaxInt, s.th.Ellipsis)...)
}
