package search

import (
	"iter"
	"slices"
	"strings"
)

// maxQualifier is the longest qualifier, in bytes. A longer one loses its head.
const maxQualifier = 80

// occurrences yields the places in a file that hold a wanted word.
func (f *file) occurrences(wanted set) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		for i, t := range f.tokens {
			switch t.kind {
			case word:
				if name, ok := f.wantedName(i, wanted); ok && !yield(f.occurrence(name, i)) {
					return
				}
			case quoted, markup:
				for at, name := range wordsOf(f.text(i)) {
					if wanted[name] && !yield(f.mention(name, i, int(t.start)+at)) {
						return
					}
				}
			case punctuation, number, opening, closing:
			}
		}
	}
}

// wantedName allows for a name such as Ruby's empty?, and for a private #name that is asked for without its mark.
func (f *file) wantedName(i int, wanted set) (string, bool) {
	t, name := f.token(i), f.text(i)
	if f.family == otherFamily && f.touches(i) && f.is(i+1, "?", "!") && wanted[f.src[t.start:t.end+1]] {
		return f.src[t.start : t.end+1], true
	}
	if name[0] == '#' && !wanted[name] {
		name = name[1:]
	}
	return name, wanted[name]
}

// wordsOf yields the words of a text, with their offsets.
func wordsOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && isWordByte(text[i]) {
				i++
			}
			if i > start && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

func (f *file) occurrence(name string, i int) Occurrence {
	o := Occurrence{Name: name, Path: f.path, Line: f.line(i), Shape: f.shape(i), Qualifier: f.qualifier(i), file: f, token: i}
	if d := f.enclosing(i, func(d *decl) bool { return d.kind == function && d.name != "" }); d != nil {
		o.Function = d.name
	}
	if o.Shape == Define {
		o.Owner = f.declAt[i].owner
	} else if d := f.enclosing(i, func(d *decl) bool { return d.isType() || d.owner != "" }); d.isType() {
		o.Owner = d.name
	} else if d != nil {
		o.Owner = d.owner
	}
	return o
}

// mention makes the occurrence of a name at an offset in a string or in markup, where a template may call it.
func (f *file) mention(name string, i, offset int) Occurrence {
	o := f.occurrence(name, i)
	o.Line = f.lineAt(offset)
	before, after := f.src[:offset], f.src[offset+len(name):]
	line := before[max(int(f.lines[o.Line-1]), offset-maxSteps):]
	// A page's {{ f() }} is for a server's template engine, which has names of its own.
	onServer := strings.Contains(f.path, ".htm") && (strings.Contains(line, "{{") || strings.Contains(line, "{%"))
	isCall := strings.HasPrefix(after, "(") && !strings.HasSuffix(before, "def ") && !onServer
	if f.kind(i) == markup && (isCall || isUpper(name) && strings.HasSuffix(before, "<")) {
		o.Shape = Call
	}
	return o
}

func (f *file) qualifier(i int) string {
	if f.kind(i) != word || !f.qualified(i) {
		return ""
	}
	end := int(f.token(i - 1).start)
	start := int(f.token(f.chainStart(i - 2)).start)
	text := strings.Join(strings.Fields(f.src[max(min(start, end), end-4*maxQualifier):end]), " ")
	if len(text) > maxQualifier || text == "" {
		return "…" + strings.ToValidUTF8(text[max(0, len(text)-maxQualifier):], "")
	}
	return text
}

func (f *file) shape(i int) Shape {
	d := f.declAt[i]
	switch {
	case f.kind(i) != word:
		return Mention
	case d != nil && d.isDefinition():
		return Define
	case f.inImport(i):
		return Import
	case d == nil && f.isCall(i):
		return Call
	}
	return Use
}

func (f *file) inImport(i int) bool {
	n, _ := slices.BinarySearchFunc(f.imports, i, func(s span, i int) int { return s.to - 1 - i })
	return n < len(f.imports) && f.imports[n].holds(i)
}

func (f *file) isCall(i int) bool {
	if f.family == rust && f.inAttribute(i) {
		return f.text(f.chainStart(i)-1) == "[" && !f.is(i+1, "::")
	}
	if f.arguments(i) > 0 || f.isMacroCall(i) {
		return f.family != rust || !f.isPattern(i)
	}
	if f.qualified(i + 2) {
		return f.bareCalls && !isUpper(f.text(i))
	}
	before := f.chainStart(i) - 1
	switch {
	case f.text(before) == "@":
		return f.family == python && f.breaks(before) || f.family == script || f.family == otherFamily && !f.bareCalls
	case f.text(before) == "new":
		return f.family == script || f.family == otherFamily
	case f.family == script:
		return f.isTag(before, i) || f.touches(i) && strings.HasPrefix(f.text(i+1), "`")
	case f.family == otherFamily:
		return f.bareCalls && !f.is(i+1, "=", ":") && !f.is(before, "$", "@", ":") && !isUpper(f.text(i)) ||
			!f.typedHeads && f.qualified(i) && f.text(i+1) == "{" // a trailing closure
	}
	return f.isStructLiteral(i)
}

// arguments returns the bracket that opens the arguments of a call of the name at i, or 0.
func (f *file) arguments(i int) int {
	j := i + 1
	switch {
	case f.family == rust:
		if f.text(j) == "::" && f.text(j+1) == "<" {
			j = f.afterAngles(j + 1)
		}
	case f.text(j) == "[" && (f.family == golang || f.family == otherFamily && !f.typedHeads || f.family == python && isUpper(f.text(i))):
		j = f.next(j)
	case f.is(j, "?.", "!", "?") && f.touches(i):
		j++
	default:
		j = f.afterAngles(j)
	}
	if f.text(j) != "(" || f.breaks(j) {
		return 0
	}
	return j
}

func (f *file) isMacroCall(i int) bool {
	return f.family == rust && f.text(i+1) == "!" && f.kind(i+2) == opening
}

func (f *file) inAttribute(i int) bool {
	for open := f.parent(i); open > 0 && f.text(open) != "{"; open = f.parent(open) {
		if f.text(open) == "[" && (f.text(open-1) == "#" || f.text(open-2) == "#") {
			return true
		}
	}
	return false
}

// isPattern reports whether Rust's Name(…) or Name {…} takes a value apart instead of making one.
func (f *file) isPattern(i int) bool {
	after := f.next(i + 1)
	for f.text(after) == ")" {
		after++
	}
	return isUpper(f.text(i)) && f.is(after, "=>", "=", "|", "if", "in")
}

// isTag reports whether a name opens a JSX element. Type arguments follow a name, and an element does not.
func (f *file) isTag(before, i int) bool {
	if f.text(before) != "<" || !f.touches(before) || !isUpper(f.text(i)) && !f.qualified(i) || strings.HasSuffix(f.path, "ts") {
		return false
	}
	after := f.afterAngles(before)
	isTypeArgument := f.isName(before-1) && f.touches(before-1) && !f.is(i+1, "/") && f.text(i+2) != "="
	return !isTypeArgument && !f.is(i+1, ",", "extends") && (f.text(after) != "(" || f.arrowAfter(after) == 0)
}

// isStructLiteral reports whether the name at i is the type of a Go or Rust literal.
func (f *file) isStructLiteral(i int) bool {
	if f.family != golang && f.family != rust || !f.isName(i) || f.declAt[i] != nil {
		return false
	}
	start, open := i, i+1
	for f.qualified(start) {
		start -= 2
	}
	if f.family == golang {
		if f.text(open) == "[" {
			open = f.next(open)
		}
		return f.text(open) == "{" && f.touches(open-1) && !f.is(start-1, "]", "*")
	}
	for f.is(start-1, "&", "mut") {
		start--
	}
	isBody := f.scope(open) != nil && f.scope(open).body.from == open
	return f.text(open) == "{" && isUpper(f.text(i)) && !isBody && !f.isPattern(i) &&
		!f.is(start-1, "->", "==", "!=", "<", ">", "<=", ">=", "..", "in", "if", "match", "while", "as")
}
