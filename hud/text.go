package hud

import (
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"agent-hud/session"
	"agent-hud/theme"
)

// span is a run of text in one role. It holds no control character: styles are
// added only when the finished frame is painted.
type span struct {
	text string
	role theme.Role
	// until is when the text goes out of date, if time alone can do that.
	until time.Time
}

// line is one line of the screen, or a part of one.
type line []span

// say is how all text enters a frame.
func say(role theme.Role, text string) line {
	if text == "" {
		return nil
	}
	text = session.Plain(text)
	if strings.ContainsAny(text, "\n\t") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return line{{text: text, role: role}}
}

func space(width int) line { return say(theme.Text, strings.Repeat(" ", max(width, 0))) }

// repeat fills width with a glyph, however wide that is.
func repeat(role theme.Role, glyph string, width int) line {
	return say(role, strings.Repeat(glyph, max(width, 0)/cells(glyph))).pad(width)
}

func concat(parts ...line) line { return slices.Concat(parts...) }

// join puts sep between the parts that are not empty.
func join(sep line, parts ...line) (joined line) {
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, sep...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// expiring marks a line as true only until a given time.
func (l line) expiring(until time.Time) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].until = until
	}
	return l
}

func (l line) width() (width int) {
	for _, s := range l {
		width += cells(s.text)
	}
	return width
}

// cut shortens a line to width, ending it with the ellipsis if it lost anything.
func (l line) cut(width int, ellipsis string) line { return l.shorten(width, ellipsis, false) }

// cutHead is cut for paths, whose end says the most.
func (l line) cutHead(width int, ellipsis string) line { return l.shorten(width, ellipsis, true) }

func (l line) shorten(width int, ellipsis string, keepEnd bool) line {
	if l.width() <= max(width, 0) {
		return l
	}
	if width <= cells(ellipsis) {
		ellipsis = ""
	}
	room := width - cells(ellipsis)
	if !keepEnd {
		var kept line
		for _, s := range l {
			head := prefix(s.text, room)
			if head != s.text {
				s.text = head + ellipsis
				return append(kept, s)
			}
			kept, room = append(kept, s), room-cells(head)
		}
		return kept
	}
	excess := l.width() - room
	for i, s := range l {
		for cluster := range clusters(s.text) {
			s.text = s.text[len(cluster):]
			if excess -= cells(cluster); excess <= 0 {
				s.text = ellipsis + s.text
				return concat(line{s}, l[i+1:])
			}
		}
	}
	return nil
}

// pad widens a line to width so that something can follow it in a column. An
// emoji whose width terminals dispute would move that column, so it gives way.
func (l line) pad(width int) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].text = settled(l[i].text)
	}
	return append(l, space(width-l.width())...)
}

// wrap breaks text into at most limit lines, at spaces where it can.
func wrap(role theme.Role, text string, width, limit int, ellipsis string) (lines []line) {
	for _, s := range say(role, text) {
		for rest := strings.TrimSpace(s.text); rest != ""; {
			head := prefix(rest, width)
			if len(lines) == limit-1 || head == "" {
				return append(lines, say(role, rest).cut(width, ellipsis))
			}
			if i := strings.LastIndexByte(head, ' '); i > 0 && head != rest && rest[len(head)] != ' ' {
				head = head[:i]
			}
			lines = append(lines, say(role, head))
			rest = strings.TrimLeft(rest[len(head):], " ")
		}
	}
	return lines
}

// cells is the most that text can take: some terminals measure a grapheme
// whole, and others add up its code points.
func cells(text string) (width int) {
	if isASCII(text) {
		return len(text)
	}
	for cluster := range clusters(text) {
		width += max(ansi.StringWidth(cluster), ansi.StringWidthWc(cluster))
	}
	return width
}

// prefix is the most whole graphemes of text that fit in width.
func prefix(text string, width int) string {
	end := 0
	for cluster := range clusters(text) {
		if width -= cells(cluster); width < 0 {
			break
		}
		end += len(cluster)
	}
	return text[:end]
}

// settled replaces each emoji sequence that has no agreed width.
func settled(text string) string {
	if isASCII(text) {
		return text
	}
	var out strings.Builder
	for cluster := range clusters(text) {
		if strings.ContainsFunc(cluster, joinsEmoji) && ansi.StringWidth(cluster) != ansi.StringWidthWc(cluster) {
			cluster = "?"
		}
		out.WriteString(cluster)
	}
	return out.String()
}

// joinsEmoji is true of the joiner, the presentation selectors and the skin tones.
func joinsEmoji(r rune) bool {
	return r == '\u200d' || r == '\ufe0e' || r == '\ufe0f' || r >= 0x1f3fb && r <= 0x1f3ff
}

func clusters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			cluster, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			if !yield(cluster) {
				return
			}
			text = text[len(cluster):]
		}
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
