package hud

import (
	"fmt"
	"strconv"
	"strings"

	"agent-hud/hud/diff"
	"agent-hud/theme"
)

const (
	diffTitle = "Diff"
	tabWidth  = 2 // a pane has few columns
)

// diffView is an open diff. It is never updated, so that nothing moves while the user reads.
type diffView struct {
	turn    int      // or AllTurns
	paths   []string // or none for all files
	inexact bool
	root    string
	// content is nil until the patch has come, or if it failed.
	content *diff.Diff
	failure string
	top     int // the first line on screen
}

func (v diffView) isEmpty() bool { return v.content == nil || len(v.content.Lines) == 0 }

// file is the one at the top of the screen.
func (v diffView) file() diff.File { return v.content.Files[v.content.Lines[v.top].File] }

// diffRoom is the screen less the status, the title and the footer.
func (s scene) diffRoom() int { return max(s.height-3, 1) }

// diffScreen colours only the lines on screen: a diff may have tens of thousands.
func (s scene) diffScreen(v diffView, colours *diff.Highlighter) frame {
	width, scope := s.innerWidth(), "turn "+strconv.Itoa(v.turn)
	if v.turn == AllTurns {
		scope = "all turns"
	}
	if v.inexact {
		scope = "~" + scope
	}
	summary, hints := styled(theme.Muted, scope), []hint{{"esc", "back"}}
	var body []line
	switch {
	case v.failure != "":
		body = s.wrap(theme.Warn, v.failure, width, s.diffRoom())
	case v.content == nil:
		body = []line{styled(theme.Muted, "loading"+s.th.Ellipsis)}
	case v.isEmpty():
		body = []line{styled(theme.Muted, "No change to show.")}
	default:
		body = s.diffBody(v, colours)
		if files := len(v.content.Files); files > 1 {
			summary = s.joinDotted(width-len(diffTitle)-1, summary, styled(theme.Muted, fmt.Sprintf("file %d/%d", v.content.Lines[v.top].File+1, files)))
			hints = append(hints, hint{"tab", "file"})
		}
		if !s.demo {
			hints = append(hints, hint{"p", "pager"}, hint{"e", "edit"})
		}
	}
	footer := s.hints(hints...)
	if s.actionError != "" {
		footer = styled(theme.Bad, s.actionError)
	}
	lines := append([]line{s.statusRow(), s.rule(styled(theme.Accent, diffTitle), summary, width).withTarget(diffTitle, titleIndex)}, body...)
	return s.paint(s.withFooter(indent(1, lines...), footer))
}

// diffBody keeps the file's name on the first line, however far down it is scrolled.
func (s scene) diffBody(v diffView, colours *diff.Highlighter) (lines []line) {
	start := v.file().Start
	lines = s.diffLine(v.content, start, colours)
	for i := max(v.top, start+1); i < len(v.content.Lines) && len(lines) < s.diffRoom(); i++ {
		if v.content.Lines[i].Kind == diff.Heading {
			lines = append(lines, nil)
		}
		lines = append(lines, s.diffLine(v.content, i, colours)...)
	}
	return lines[:min(len(lines), s.diffRoom())]
}

// diffLine draws the ith line of a diff, on as many rows as it needs.
func (s scene) diffLine(d *diff.Diff, i int, colours *diff.Highlighter) []line {
	l, width, digits := d.Lines[i], s.innerWidth(), len(strconv.Itoa(d.LastNumber))
	sign, role := " ", theme.Muted
	switch l.Kind {
	case diff.Heading:
		return []line{concat(s.changeMark(d.Files[l.File].Change), space(1), styled(theme.Strong, l.Text).cutPath(width-2, s.th.Ellipsis))}
	case diff.Gap:
		return []line{concat(styled(theme.Muted, s.th.Ellipsis).pad(digits+1), space(1), styled(theme.Muted, l.Text)).cut(width, s.th.Ellipsis)}
	case diff.Note:
		return indent(2, s.wrap(theme.Muted, l.Text, width-2, 3)...)
	case diff.Added:
		sign, role = "+", theme.Good
	case diff.Removed:
		sign, role = s.th.Minus, theme.Removed
	case diff.Context:
	}
	// More than this could not fit on the screen.
	const bytesPerCell = 4
	l.Text = l.Text[:min(len(l.Text), max(width*s.diffRoom()*bytesPerCell, 1<<10))]
	var text line
	for _, piece := range colours.Pieces(l, d.Files[l.File].Path) {
		text = append(text, styled(piece.Role, strings.ReplaceAll(piece.Text, "\t", strings.Repeat(" ", tabWidth)))...)
	}
	room := max(width-digits-2, 2)
	rows := s.firstLines(text.fold(room), max(s.diffRoom()-1, 1), room)
	for n := range rows {
		number := space(digits)
		if n == 0 {
			number = styled(role, fmt.Sprintf("%*d", digits, l.Number))
		}
		rows[n] = concat(number, styled(role, sign), space(1), rows[n])
	}
	return rows
}

// lastTop is the furthest that a diff scrolls: until its end shows, or its last file is at the top.
func (s scene) lastTop(d *diff.Diff, colours *diff.Highlighter) int {
	top, room := len(d.Lines), s.diffRoom()-1
	for lastFile := d.Files[len(d.Files)-1]; top > lastFile.Start+1; top-- {
		if room -= len(s.diffLine(d, top-1, colours)); room < 0 {
			break
		}
	}
	return min(top, len(d.Lines)-1)
}
