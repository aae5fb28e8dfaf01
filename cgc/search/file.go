package search

import (
	"slices"
	"strings"
)

const (
	// maxSteps bounds each walk along the tokens, so that no file takes quadratic time.
	maxSteps = 1000
	// maxReads is how often each token may be looked at, on average. Ordinary source stays far below it.
	maxReads = 200
)

// A file is one source file, as tokens and declarations.
type file struct {
	*language
	path   string
	src    string
	tokens []token
	lines  []int32 // where each starts
	reads  int     // of tokens

	decls   map[string][]*decl
	declAt  map[int]*decl // by the token of the name
	scopes  []*decl       // those with a body; the first is nil, for the file itself
	globs   []*decl       // the imports of every name of a module
	imports []span        // the import statements, in order
	pkg     string        // Go's package clause
}

// A span is the tokens from one index up to, but not including, another.
type span struct{ from, to int }

func (s span) holds(i int) bool { return s.from <= i && i < s.to }

func parse(path, src string) *file {
	src = strings.TrimPrefix(src, "\ufeff")
	f := &file{language: languageOf(path), path: path, src: src, lines: []int32{0},
		decls: map[string][]*decl{}, declAt: map[int]*decl{}, scopes: []*decl{nil}}
	f.tokens = lex(src, f.language)
	at := 0
	for line := range strings.Lines(src) {
		at += len(line)
		f.lines = append(f.lines, int32(at))
	}
	outline := [...]func(int) int{
		otherFamily: f.outlineOther, python: f.outlinePython, script: f.outlineScript, golang: f.outlineGo, rust: f.outlineRust,
	}[f.family]
	for i := 1; i < len(f.tokens) && !f.overBudget(); {
		i = max(i+1, outline(i))
	}
	return f
}

// overBudget reports whether the file has taken more work than its size allows.
func (f *file) overBudget() bool { return f.reads > maxReads*(len(f.tokens)+10*maxSteps) }

// token returns an empty token for an index outside the file.
func (f *file) token(i int) token {
	if f.reads++; uint(i) >= uint(len(f.tokens)) {
		return token{}
	}
	return f.tokens[i]
}

func (f *file) text(i int) string {
	t := f.token(i)
	return f.src[t.start:t.end]
}

func (f *file) is(i int, texts ...string) bool { return slices.Contains(texts, f.text(i)) }
func (f *file) kind(i int) tokenKind           { return f.token(i).kind }
func (f *file) parent(i int) int               { return int(f.token(i).parent) }
func (f *file) mate(i int) int                 { return int(f.token(i).mate) }
func (f *file) first(i int) bool               { return f.token(i).first }
func (f *file) isName(i int) bool              { return f.kind(i) == word && !f.keywords[f.text(i)] }
func (f *file) touches(i int) bool             { return f.token(i).end == f.token(i+1).start }
func (f *file) unquote(i int) string           { return strings.Trim(f.text(i), "\"'`") }
func (f *file) line(i int) int                 { return f.lineAt(int(f.token(i).start)) }

func (f *file) lineAt(offset int) int {
	n, _ := slices.BinarySearch(f.lines, int32(offset)+1)
	return n
}

// next returns the token after i, or after its closing bracket.
func (f *file) next(i int) int { return max(i, f.mate(i)) + 1 }

// previous returns the token before i, or before its opening bracket.
func (f *file) previous(i int) int {
	if f.kind(i) == closing && f.mate(i) > 0 {
		return f.mate(i) - 1
	}
	return i - 1
}

// inside returns a bracket with what it holds. Bracket 0 holds the file, and one left open holds the rest of it.
func (f *file) inside(open int) span {
	if f.mate(open) == 0 {
		return span{open, len(f.tokens)}
	}
	return span{open, f.mate(open)}
}

// block returns the brackets around i.
func (f *file) block(i int) span { return f.inside(f.parent(i)) }

// until returns the first token from i on that stop accepts, or the end of the brackets around i.
// It steps over brackets and type arguments.
func (f *file) until(i int, stop func(int) bool) int {
	for n := 0; n < maxSteps && i < len(f.tokens) && f.kind(i) != closing && !stop(i); n++ {
		i = max(f.next(i), f.afterAngles(i))
	}
	return i
}

// find is until for tokens with one of these texts.
func (f *file) find(i int, texts ...string) int {
	return f.until(i, func(j int) bool { return f.is(j, texts...) })
}

// afterAngles returns the token after the type arguments that start at i, or i if there are none.
func (f *file) afterAngles(i int) int {
	if f.text(i) != "<" || f.family == python || f.family == golang {
		return i
	}
	// A comparison has space on both sides.
	if !f.touches(i) && !f.touches(i-1) && !f.first(i+1) {
		return i
	}
	depth := 0
	for j, n := i, 0; n < maxSteps/4 && j < len(f.tokens) && f.kind(j) != closing; j, n = f.next(j), n+1 {
		switch f.text(j) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return j + 1
			}
		case ";", "&&", "||", "==", "/":
			return i
		}
	}
	return i
}

// beforeAngles returns the token before the type arguments that end at i, or i if there are none.
func (f *file) beforeAngles(i int) int {
	if f.text(i) != ">" {
		return i
	}
	for j, n := i, 0; n < maxSteps/4 && j > f.parent(i); j, n = f.previous(j), n+1 {
		if f.afterAngles(j) == i+1 {
			if f.text(j-1) == "::" {
				j--
			}
			return j - 1
		}
	}
	return i
}

// items splits what a bracket holds at its commas.
func (f *file) items(open int) []span {
	var all []span
	for i := open + 1; i < f.mate(open); {
		end := f.find(i, ",")
		if end > i {
			all = append(all, span{i, end})
		}
		i = end + 1
	}
	return all
}

// breaks reports whether a line break before i ends a statement.
func (f *file) breaks(i int) bool {
	switch {
	case !f.first(i) || f.family == rust:
		return false
	case f.family == python:
		return f.parent(i) == 0
	}
	continued := f.kind(i-1) == punctuation && !f.is(i-1, ">", "!", ";", "") || f.kind(i) == punctuation && !f.is(i, "@", "*")
	return !continued
}

// expression returns the expression that starts at i. It also ends before a token with one of these texts.
func (f *file) expression(i int, stops ...string) span {
	return span{i, f.until(i, func(j int) bool { return f.is(j, ",", ";") || f.is(j, stops...) || j > i && f.breaks(j) })}
}

// qualified reports whether the name at i follows a receiver or a path.
func (f *file) qualified(i int) bool {
	switch f.text(i - 1) {
	case ".", "?.", "::":
		return true
	case "->":
		return f.family == otherFamily
	}
	return false
}

// operand returns the last token of what the token at i extends, or 0: the receiver of a name, the callee of
// a closing bracket, and so on.
func (f *file) operand(i int) int {
	var j int
	switch text := f.text(i); {
	case (f.kind(i) == word || f.kind(i) == number) && f.qualified(i):
		j = i - 2
	case text == "?" && f.family == rust, text == "!" && f.family == script && f.touches(i-1):
		j = i - 1
	case text == "}" && f.isStructLiteral(f.mate(i)-1):
		j = f.mate(i) - 1
	case (text == ")" || text == "]") && f.mate(i) > 0 && !f.breaks(f.mate(i)):
		if j = f.mate(i) - 1; f.is(j, "?.", ".") || f.text(j) == "!" && f.touches(j-1) {
			j--
		}
	}
	j = f.beforeAngles(j)
	switch f.kind(j) {
	case word:
		if f.isName(j) || f.qualified(j) {
			return j
		}
	case punctuation:
		if j > 0 && j < i && f.is(j, "?", "!") && f.kind(j-1) != punctuation && f.operand(j) > 0 {
			return j
		}
	case closing:
		if f.text(j) != "}" || f.kind(i) == word {
			return j
		}
	case quoted, number:
		return j
	case opening, markup:
	}
	return 0
}

// chainStart returns the first token of the chain of members, calls and indexes that ends at i.
func (f *file) chainStart(i int) int {
	for n := 0; n < maxSteps/10 && f.operand(i) > 0; n++ {
		i = f.operand(i)
	}
	return f.previous(i) + 1
}

// pathEnd returns the last name of the path that starts at i, such as a.b.C.
func (f *file) pathEnd(i int) int {
	for f.kind(i+2) == word && f.qualified(i+2) {
		i += 2
	}
	return i
}
