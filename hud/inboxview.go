package hud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"agent-hud/session"
	"agent-hud/session/format"
	"agent-hud/theme"
)

const (
	inboxTitle   = "Inbox"
	filterPrompt = "/ "
	// From sideBySideWidth on, the details are beside a list of sideListWidth.
	sideBySideWidth, sideListWidth, sideGap = 160, 76, 3
	// A list has a column for the reason from oneLineWidth on, and all its figures from figuresWidth on.
	oneLineWidth, figuresWidth = 110, 64
	// detailsHeight is the least height that has room for details below the list.
	detailsHeight = 14
)

// inbox is everything that a frame of the inbox depends on. The scene's Others are the sessions that match the filter.
type inbox struct {
	scene
	all []session.Summary
	// selected and top index Others. top is the first row on screen.
	selected, top int
	filter        string
	typing        bool
	screen        []string // of the selected session
}

// selection is the selected session, or the zero one if none is listed.
func (b inbox) selection() session.Summary {
	if b.selected >= len(b.Others) {
		return session.Summary{}
	}
	return b.Others[b.selected]
}

// inboxLayout is where the list goes.
type inboxLayout struct {
	beside          bool // the details are beside the list, not below
	width           int
	rows, rowHeight int
}

func (b inbox) layOut() inboxLayout {
	l := inboxLayout{width: b.innerWidth(), rowHeight: 2}
	room := b.height - 2 // less the title and the footer
	if b.width >= sideBySideWidth {
		l.beside, l.width = true, sideListWidth
	} else if b.height >= detailsHeight {
		room = room * 3 / 5
	}
	if l.width >= oneLineWidth {
		l.rowHeight = 1
	}
	l.rows = min(max(room/l.rowHeight, 1), len(b.Others))
	return l
}

// draw also returns the first row on screen, which moves only to keep the selection in sight.
func (b inbox) draw() (f frame, top int) {
	l, height := b.layOut(), max(b.height-1, 1)
	b.top = max(min(b.top, b.selected, len(b.Others)-l.rows), b.selected-l.rows+1, 0)
	lines := append(indent(1, b.rule(styled(theme.Strong, inboxTitle), b.summary(l), l.width)), b.list(l)...)
	switch {
	case len(b.Others) == 0:
		b.top, lines = 0, indent(1, slices.Concat([]line{b.rule(styled(theme.Strong, inboxTitle), nil, b.innerWidth()), nil}, b.emptyText())...)
	case l.beside:
		for y, detail := range b.details(b.innerWidth()-l.width-sideGap, height) {
			if y == len(lines) {
				lines = append(lines, nil)
			}
			lines[y] = concat(lines[y].pad(1+l.width+sideGap), detail)
		}
	case b.height >= detailsHeight:
		lines = append(append(lines, nil), indent(1, b.details(l.width, height-len(lines)-1)...)...)
	}
	return b.paint(b.withFooter(lines[:min(len(lines), height)], b.footer())), b.top
}

func (b inbox) summary(l inboxLayout) line {
	parts := []line{b.sessionsSummary()}
	if l.rows < len(b.Others) {
		parts = append(parts, styled(theme.Muted, fmt.Sprintf("%d-%d of %d", b.top+1, b.top+l.rows, len(b.Others))))
	}
	if hidden := len(b.all) - len(b.Others); hidden > 0 {
		parts = append(parts, styled(theme.Muted, fmt.Sprintf("%d filtered out", hidden)))
	}
	return b.joinDotted(l.width-len(inboxTitle)-3, parts...)
}

func (b inbox) emptyText() []line {
	switch {
	case b.Loading:
		return nil
	case len(b.all) > 0:
		return b.wrap(theme.Muted, "No session matches the filter.", b.innerWidth(), 2)
	}
	return append(b.wrap(theme.Text, "No agent is running.", b.innerWidth(), 1),
		b.wrap(theme.Muted, "Start one with `agent-hud run`, and it will show here.", b.innerWidth(), 3)...)
}

// list draws the rows on screen, each with its gutter.
func (b inbox) list(l inboxLayout) (lines []line) {
	var projectWidth, nameWidth, hostWidth int
	for _, o := range b.Others {
		r := b.sessionRow(o, l.width)
		projectWidth, nameWidth, hostWidth = max(projectWidth, r.label.width()), max(nameWidth, r.text.width()), max(hostWidth, cellWidth(o.Host))
	}
	nameWidth = min(nameWidth, l.width/4)
	for i := b.top; i < b.top+l.rows; i++ {
		o, gutter := b.Others[i], space(1)
		r, why := b.sessionRow(o, l.width), b.stateOf(o).why
		if i == b.selected {
			gutter, r.text = styled(theme.Accent, b.th.Cursor), styled(theme.Strong, r.text.String())
		}
		figures := b.ageInMinutes(theme.Muted, o.Since).padLeft(ageColumn)
		if l.width >= figuresWidth {
			figures = concat(space(1), styled(theme.Muted, o.Host).pad(hostWidth),
				styled(format.PercentRole(o.Context.Percent, theme.Muted), format.Percent(o.Context, b.th.Glyphs)).padLeft(percentColumn+1),
				styled(theme.Muted, format.Cost(o.Cost, b.th.Glyphs)).padLeft(costColumn+1), figures)
		}
		if files := finishedFiles(o); files != nil {
			figures = concat(files, space(1), figures)
		}
		head := concat(r.mark, space(1), r.label.pad(projectWidth+2))
		drawn := []line{b.justify(concat(head, r.text), figures, l.width), concat(space(r.mark.width()+1), why).cut(l.width, b.th.Ellipsis)}
		if l.rowHeight == 1 {
			drawn = []line{b.justify(concat(head, r.text.cut(nameWidth, b.th.Ellipsis).pad(nameWidth+2), why), figures, l.width)}
		}
		for _, part := range drawn {
			lines = append(lines, concat(gutter, part.pad(l.width)).withTarget(inboxTitle, i))
		}
	}
	return lines
}

// details draws the selected session: its last prompt and words, and then as much of its screen as fits.
func (b inbox) details(width, height int) []line {
	o := b.selection()
	state := b.stateOf(o)
	title := styled(theme.Strong, b.sessionRow(o, width).text.String()).cut(width/2, b.th.Ellipsis)
	facts := b.joinDotted(width-title.width()-4, styled(state.role, state.word), styled(theme.Muted, format.ModelName(o.Model)), styled(theme.Muted, modeName(o.Mode)))
	lines := []line{b.rule(title, facts, width)}
	limit := max(height/5, 2)
	if o.Prompt != "" && o.Prompt != o.Name {
		lines = append(lines, b.wrap(theme.Muted, b.th.Prompt+" "+o.Prompt, width, limit/2)...)
	}
	if trouble := cmp.Or(o.Error, o.Reason); trouble != "" {
		lines = append(lines, b.wrap(state.role, trouble, width, limit)...)
	}
	lines = append(lines, b.wrap(theme.Text, o.Reply, width, limit*2)...)
	if height >= detailsHeight {
		lines = append(lines, nil)
	}
	if room := height - len(lines) - 1; room > 0 && len(b.screen) > 0 {
		lines = append(lines, b.rule(styled(theme.Muted, "Screen"), nil, width))
		for _, text := range screenEnd(b.screen, room) {
			lines = append(lines, b.screenLine(text, width))
		}
	}
	return lines[:min(len(lines), max(height, 0))]
}

// screenEnd is the last lines of a screen. If not all fit, blank ones go first.
func screenEnd(screen []string, room int) []string {
	if len(screen) > room {
		screen = slices.DeleteFunc(slices.Clone(screen), func(text string) bool { return text == "" })
	}
	return screen[max(len(screen)-room, 0):]
}

// screenLine draws a line of an agent's screen, muted so that a prompt there is not taken for one of ours. The agent's
// own rules lose nothing by a cut.
func (b inbox) screenLine(text string, width int) line {
	if !strings.ContainsFunc(text, func(r rune) bool { return r != ' ' && !unicode.Is(boxDrawing, r) }) {
		return styled(theme.Faint, text).cut(width, "")
	}
	// Text at the right of a wider screen moves left, into the gap before it.
	if excess := cellWidth(text) - width; excess > 0 {
		text = strings.Replace(text, strings.Repeat(" ", excess+2), "  ", 1)
	}
	return styled(theme.Muted, text).cut(width, b.th.Ellipsis)
}

var boxDrawing = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x2500, Hi: 0x257f, Stride: 1}}}

func (b inbox) footer() line {
	switch {
	case b.actionError != "":
		return styled(theme.Bad, b.actionError)
	case b.typing || b.filter != "":
		return b.justify(concat(styled(theme.Accent, filterPrompt), styled(theme.Text, b.filter)), b.hints(hint{"esc", "clear"}), b.innerWidth())
	case len(b.Others) == 0:
		return b.hints(hint{"q", "quit"})
	}
	return b.hints(hint{"enter 1-9", "go there"}, hint{"j k", "select"}, hint{"/", "filter"}, hint{"x", "dismiss"}, hint{"q", "quit"})
}
