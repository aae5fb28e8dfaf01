package host

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This is as much of Markdown as it takes to quote a line of it. A full parser would slow every hook's start.

type lineKind int

const (
	textLine lineKind = iota
	headingLine
	itemLine // of a list
	quoteLine
	codeLine // or a row of a table
)

// proseLine is a line without the marks that give its kind.
type proseLine struct {
	kind     lineKind
	text     string
	afterGap bool
}

// proseLines leaves out blank lines and rules.
func proseLines(markdown string) (lines []proseLine) {
	lines = make([]proseLine, 0, 16)
	var fence string
	var gap bool
	for raw := range strings.Lines(markdown) {
		text := strings.TrimSpace(raw)
		line := proseLine{textLine, text, gap}
		mark, rest, _ := strings.Cut(text, " ")
		switch {
		case fence != "":
			if strings.HasPrefix(text, fence) {
				fence = ""
			}
			continue
		case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
			fence, line.kind = text[:len(text)-len(strings.TrimLeft(text, "`~"))], codeLine
		case strings.Trim(text, "-*_= ") == "":
			gap = true
			continue
		case text[0] == '|':
			line.kind = codeLine
		case strings.Trim(mark, "#") == "":
			line.kind, line.text = headingLine, rest
		case mark == ">":
			line.kind, line.text = quoteLine, rest
		case isItemMark(mark):
			line.kind, line.text = itemLine, strings.TrimPrefix(strings.TrimPrefix(rest, "[ ] "), "[x] ")
		case strings.HasPrefix(strings.TrimLeft(text, "*"), "Option "),
			(raw[0] == ' ' || raw[0] == '\t') && len(lines) > 0 && lines[len(lines)-1].kind == itemLine:
			line.kind = itemLine
		}
		lines, gap = append(lines, line), false
	}
	return lines
}

// isItemMark knows bullets, and labels such as "1.", "b)" and "**A.**".
func isItemMark(mark string) bool {
	if mark == "-" || mark == "*" || mark == "+" || mark == "•" {
		return true
	}
	mark = strings.Trim(mark, "*(")
	label := strings.TrimRight(mark, ".):")
	return label != mark && (len(label) == 1 || len(label) == 2 && strings.Trim(label, "0123456789") == "")
}

// plainText drops the marks of emphasis, code and links. Those inside a word or a piece of code are its own, and stay.
func plainText(line string) string {
	var out strings.Builder
	line = line[:min(len(line), wordsLimit)]
	for rest := line; ; {
		i := strings.IndexAny(rest, "`*_~[")
		if i < 0 {
			return strings.TrimSpace(out.String() + rest)
		}
		out.WriteString(rest[:i])
		before := lastRune(line[:len(line)-len(rest)+i])
		after := strings.TrimLeft(rest[i:], rest[i:i+1])
		mark := rest[i : len(rest)-len(after)]
		next, _ := utf8.DecodeRuneInString(after)
		inner, beyond, paired := strings.Cut(after, mark)
		label, target, isLink := strings.Cut(after, "](")
		switch rest = after; {
		case mark[0] == '`' && paired:
			out.WriteString(inner)
			rest = beyond
		case mark == "[" && isLink && !strings.Contains(label, "]") && strings.Contains(target, ")"):
			out.WriteString(plainText(label))
			_, rest, _ = strings.Cut(target, ")")
		case mark[0] != '[' && mark != "~" && mark != "__" && paired && !isWordRune(before) && next != ' ' && closesEmphasis(inner, beyond):
			out.WriteString(plainText(inner))
			rest = beyond
		case mark == "**" && isWordRune(before) != isWordRune(next), mark == "**" && after == "": // Its pair is in another sentence.
		default:
			out.WriteString(mark)
		}
	}
}

func closesEmphasis(inner, beyond string) bool {
	next, _ := utf8.DecodeRuneInString(beyond)
	return !strings.HasSuffix(inner, " ") && !isWordRune(next)
}

// isWordRune leaves out scripts that put no space between words.
func isWordRune(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) || unicode.IsLower(r) }
