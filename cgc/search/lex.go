package search

import (
	"slices"
	"strings"

	"agent-hud/internal/lazy"
)

// maxNesting bounds the depth of brackets and strings. Deeper brackets are left unpaired.
const maxNesting = 200

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	number
	quoted // a string, or its part between two holes
	markup
	opening
	closing
)

// A token is small because a search for many names keeps those of a whole project.
// Tokens are known by index, and index 0 stands for none.
type token struct {
	start, end int32
	mate       int32 // the other bracket of a pair
	parent     int32 // the opening bracket around it
	scope      int32 // the declaration around it, as an index of file.scopes
	kind       tokenKind
	first      bool // on its line
}

type lexer struct {
	*language
	src     string
	pos     int
	tokens  []token
	open    []int32
	newLine bool
	special [256]bool // the bytes that may start a comment or a string
}

var (
	charLiteral  = lazy.Regexp(`^'(\\.[^'\n]{0,8}|[^'\\\n])'`)
	regexLiteral = lazy.Regexp(`^/(\\.|\[(\\.|[^\]\\\n])*\]|[^/\\\n\[])+/[a-z]*`)
	pairs        = words(":: -> => ?. := == != <= >= .. && ||")
	formatMarks  = words("f F rf fr Rf fR rF Fr RF FR t")
)

func lex(src string, lang *language) []token {
	l := lexer{language: lang, src: src, tokens: make([]token, 1, len(src)/6+2), newLine: true}
	for _, q := range l.quotes {
		l.special[q.open[0]] = true
	}
	for _, mark := range append([]string{l.blockComment[0]}, l.lineComments...) {
		if mark != "" {
			l.special[mark[0]] = true
		}
	}
	switch {
	case l.plain:
		l.emit(quoted, len(src))
	case l.markup:
		l.page()
	default:
		l.code(-1)
	}
	return l.tokens
}

// page reads markup, and the code in its script elements.
func (l *lexer) page() {
	whole := l.src
	for l.pos < len(whole) {
		l.emit(markup, l.after(l.after(l.pos, "<script"), ">"))
		l.src = whole[:l.after(l.pos, "</script")]
		l.code(-1)
		l.src, l.open = whole, nil
	}
}

// after returns the position after the next mark, or the end of the source.
func (l *lexer) after(from int, mark string) int {
	if n := strings.Index(l.src[from:], mark); n >= 0 {
		return from + n + len(mark)
	}
	return len(l.src)
}

func (l *lexer) emit(kind tokenKind, end int) {
	t := token{start: int32(l.pos), end: int32(end), kind: kind, first: l.newLine}
	if len(l.open) > 0 {
		t.parent = l.open[len(l.open)-1]
	}
	l.tokens, l.pos, l.newLine = append(l.tokens, t), end, false
}

// code reads tokens until the source ends or only depth brackets are open.
func (l *lexer) code(depth int) {
	for l.pos < len(l.src) && len(l.open) > depth {
		switch c := l.src[l.pos]; {
		case c == '\n':
			l.pos, l.newLine = l.pos+1, true
		case c <= ' ':
			l.pos++
		case l.special[c] && (l.comment() || l.string()):
		case l.inWord(c):
			l.word()
		case c == '(' || c == '[' || c == '{':
			l.openBracket()
		case c == ')' || c == ']' || c == '}':
			l.closeBracket(c)
		case c == '\\' && l.family == python:
			l.pos = l.after(l.pos, "\n")
		case c == '\'' && l.charLiterals && l.literal(charLiteral()):
		case c == '/' && l.family == script && l.expectsOperand() && l.literal(regexLiteral()):
		default:
			l.operator()
		}
	}
}

func (l *lexer) at(mark string) bool { return mark != "" && strings.HasPrefix(l.src[l.pos:], mark) }

func (l *lexer) last() (token, string) {
	t := l.tokens[len(l.tokens)-1]
	return t, l.src[t.start:t.end]
}

func (l *lexer) word() {
	end := l.pos
	for end < len(l.src) && l.inWord(l.src[end]) {
		end++
	}
	text := l.src[l.pos:end]
	if l.family == python && (text == "def" || text == "class") && l.newLine {
		l.open = l.open[:0] // a bracket left open is a syntax error, which should not hide what follows
	}
	switch {
	case text[0]-'0' < 10:
		l.emit(number, end)
	case l.family == rust && (text == "r" || text == "br") && l.rawString(end):
	default:
		l.emit(word, end)
	}
}

func (l *lexer) operator() {
	size := 1
	switch {
	case l.at("..."):
		size = 3
	case l.pos+2 <= len(l.src) && pairs[l.src[l.pos:l.pos+2]] && (l.family != rust || !l.at("?.")):
		size = 2
	}
	l.emit(punctuation, l.pos+size)
}

func (l *lexer) openBracket() {
	l.emit(opening, l.pos+1)
	if len(l.open) < maxNesting {
		l.open = append(l.open, int32(len(l.tokens)-1))
	}
}

// closeBracket pairs a bracket with the nearest one of its kind, and gives up those in between.
func (l *lexer) closeBracket(c byte) {
	want := "([{"[strings.IndexByte(")]}", c)]
	for n, mate := range slices.Backward(l.open) {
		if l.src[l.tokens[mate].start] == want {
			l.open = l.open[:n]
			l.emit(closing, l.pos+1)
			l.tokens[mate].mate, l.tokens[len(l.tokens)-1].mate = int32(len(l.tokens)-1), mate
			return
		}
	}
	l.emit(closing, l.pos+1)
}

func (l *lexer) comment() bool {
	if start, end := l.blockComment[0], l.blockComment[1]; l.at(start) {
		l.pos += len(start)
		for depth := 1; depth > 0 && l.pos < len(l.src); {
			switch {
			case l.at(end):
				l.pos, depth = l.pos+len(end), depth-1
			case l.nestComments && l.at(start):
				l.pos, depth = l.pos+len(start), depth+1
			default:
				l.pos++
			}
		}
		return true
	}
	for _, mark := range l.lineComments {
		// An address in JSX text is not quoted.
		if l.at(mark) && !strings.HasSuffix(l.src[:l.pos], "http:") && !strings.HasSuffix(l.src[:l.pos], "https:") {
			l.pos, l.newLine = l.after(l.pos, "\n"), true
			return true
		}
	}
	return false
}
