package hud

import (
	"slices"
	"strings"
	"time"

	"agent-hud/session"
	"agent-hud/theme"
)

// span is a run of text in one role. It holds no control character: styles are
// added only when the finished frame is painted.
type span struct {
	text string
	role theme.Role
	// until is when the text goes out of date, and target the row that a click on it selects. Most spans have
	// neither, and each is copied many times for a frame.
	until  *time.Time
	target *target
}

// line is one line of the screen, or a part of one.
type line []span

// styled makes a line of text in one role. All text enters a frame here, so this is where control characters are
// removed.
func styled(role theme.Role, text string) line {
	if text == "" {
		return nil
	}
	text = session.StripControls(text)
	if strings.ContainsAny(text, "\n\t") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return line{{text: text, role: role}}
}

func space(width int) line { return styled(theme.Text, strings.Repeat(" ", max(width, 0))) }

// repeat fills width with a glyph, however wide that is.
func repeat(role theme.Role, glyph string, width int) line {
	width, each := max(width, 0), cellWidth(glyph)
	return append(styled(role, strings.Repeat(glyph, width/each)), space(width%each)...)
}

func concat(parts ...line) line { return slices.Concat(parts...) }

// join puts sep between the parts that are not empty.
func join(sep line, parts ...line) (joined line) {
	for _, part := range parts {
		switch {
		case len(part) == 0:
		case joined == nil:
			joined = append(make(line, 0, len(parts)*(1+len(sep))), part...)
		default:
			joined = append(append(joined, sep...), part...)
		}
	}
	return joined
}

// validUntil marks a line as out of date from the given time.
func (l line) validUntil(until time.Time) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].until = &until
	}
	return l
}

func (l line) String() string {
	var out strings.Builder
	for _, s := range l {
		out.WriteString(s.text)
	}
	return out.String()
}

func (l line) width() (width int) {
	for _, s := range l {
		width += cellWidth(s.text)
	}
	return width
}

// fits measures no further than width, since a text can be far longer than its row.
func (l line) fits(width int) bool {
	size := 0
	for _, s := range l {
		size += len(s.text)
	}
	if size <= width { // No character has more cells than bytes.
		return true
	}
	for _, s := range l {
		if width -= cellWidthUpTo(s.text, width); width < 0 {
			return false
		}
	}
	return true
}

// cut shortens a line to width, ending it with the ellipsis if it lost anything.
func (l line) cut(width int, ellipsis string) (kept line) {
	if l.fits(max(width, 0)) {
		return l
	}
	if width <= cellWidth(ellipsis) {
		ellipsis = ""
	}
	room := width - cellWidth(ellipsis)
	for _, s := range l {
		if head := fitPrefix(s.text, room); head != s.text {
			s.text = strings.TrimRight(head, " ") + ellipsis
			return append(kept, s)
		}
		kept, room = append(kept, s), room-cellWidth(s.text)
	}
	return kept
}

// cutPath shortens a path from the left, by whole directories where it can.
func (l line) cutPath(width int, ellipsis string) line {
	excess := l.width() - max(width, 0)
	if excess <= 0 || width <= cellWidth(ellipsis) {
		return l.cut(width, "")
	}
	excess += cellWidth(ellipsis)
	for i, s := range l {
		for cluster := range clusters(s.text) {
			s.text = s.text[len(cluster):]
			if excess -= cellWidth(cluster); excess <= 0 {
				s.text = ellipsis + s.text[max(strings.IndexByte(s.text, '/'), 0):]
				return concat(line{s}, l[i+1:])
			}
		}
	}
	return nil
}

// pad widens a line to width so that a column can follow it. An emoji whose width differs between terminals would
// shift that column, so it is replaced.
func (l line) pad(width int) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].text = replaceAmbiguousEmoji(l[i].text)
	}
	return append(l, space(width-l.width())...)
}

// padLeft widens a figure to width.
func (l line) padLeft(width int) line { return concat(space(max(width-l.width(), 1)), l) }

// wrap breaks text into at most limit lines, at spaces where it can.
func wrap(role theme.Role, text string, width, limit int, ellipsis string) (lines []line) {
	for _, s := range styled(role, text) {
		for rest := strings.TrimSpace(s.text); rest != ""; {
			head := fitPrefix(rest, width)
			if len(lines) == limit-1 || head == "" {
				return append(lines, styled(role, rest).cut(width, ellipsis))
			}
			if i := strings.LastIndexByte(head, ' '); i > 0 && head != rest && rest[len(head)] != ' ' {
				head = head[:i]
			}
			lines = append(lines, styled(role, head))
			rest = strings.TrimLeft(rest[len(head):], " ")
		}
	}
	return lines
}

// fold breaks a line into rows of width, and keeps its spaces.
func (l line) fold(width int) []line {
	rows, room := []line{nil}, width
	for _, s := range l {
		for rest := s.text; rest != ""; {
			if s.text = fitPrefix(rest, room); s.text == "" && room < width {
				rows, room = append(rows, nil), width
				continue
			} else if s.text == "" { // One grapheme is wider than a row.
				for s.text = range clusters(rest) {
					break
				}
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], s)
			rest, room = rest[len(s.text):], room-cellWidth(s.text)
		}
	}
	return rows
}
