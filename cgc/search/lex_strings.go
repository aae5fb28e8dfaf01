package search

import (
	"regexp"
	"strings"
)

// expectsOperand tells a regular expression from a division and from the end of a JSX tag.
func (l *lexer) expectsOperand() bool {
	t, text := l.last()
	return t.kind == opening || t.kind == punctuation && text != "<" || t.kind == word && l.keywords[text]
}

func (l *lexer) literal(pattern *regexp.Regexp) bool {
	const longest = 1000
	size := len(pattern.FindString(l.src[l.pos:min(len(l.src), l.pos+longest)]))
	if size > 0 {
		l.emit(quoted, l.pos+size)
	}
	return size > 0
}

// rawString reads Rust's r#"…"#, whose hashes start at from.
func (l *lexer) rawString(from int) bool {
	rest := strings.TrimLeft(l.src[from:], "#")
	if !strings.HasPrefix(rest, `"`) {
		return false
	}
	at := len(l.src) - len(rest)
	l.emit(quoted, l.after(at+1, `"`+l.src[from:at]))
	return true
}

func (l *lexer) string() bool {
	for _, q := range l.quotes {
		if !l.at(q.open) {
			continue
		}
		from := l.pos + len(q.open)
		if t, prefix := l.last(); t.kind == word && int(t.end) == l.pos && !l.keywords[prefix] {
			switch {
			case l.family == script && q == single:
				return false // an apostrophe in JSX text
			case l.family == python || l.family == rust:
				l.tokens, l.pos, l.newLine = l.tokens[:len(l.tokens)-1], int(t.start), t.first
				if formatMarks[prefix] {
					q.hole = "{"
				}
			}
		}
		isDocstring := l.family == python && q.multiline && q.hole == "" && l.newLine && len(l.open) == 0
		l.stringBody(q, from)
		if isDocstring {
			l.tokens = l.tokens[:len(l.tokens)-1]
		}
		return true
	}
	return false
}

// stringBody reads a string from i on. One that is not closed ends with its line, unless it may hold several.
func (l *lexer) stringBody(q quote, i int) {
	for i < len(l.src) && (q.multiline || l.src[i] != '\n') {
		switch rest := l.src[i:]; {
		case rest[0] == q.close[0] && strings.HasPrefix(rest, q.close):
			l.emit(quoted, i+len(q.close))
			return
		case q.hole == "{" && strings.HasPrefix(rest, "{{"):
			i += 2
		case q.hole != "" && strings.HasPrefix(rest, q.hole) && len(l.open) < maxNesting:
			l.emit(quoted, i+len(q.hole)-1)
			l.hole()
			i = l.pos
		case rest[0] == '\\' && strings.HasPrefix(rest, "\\\r\n"):
			i += 3
		case rest[0] == '\\' && !q.raw:
			i += 2
		default:
			i++
		}
	}
	l.emit(quoted, min(i, len(l.src)))
}

// hole reads the code between a string's brackets.
func (l *lexer) hole() {
	depth, hash := len(l.open), l.special['#']
	l.special['#'] = false // as in f"{n:#x}"
	l.openBracket()
	l.code(depth)
	l.special['#'] = hash
}
