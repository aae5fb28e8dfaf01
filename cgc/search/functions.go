package search

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
)

// Digest stands for a function's signature and body, whatever their layout and comments. It holds within one process.
type Digest uint64

var digestSeed = maphash.MakeSeed()

// IsSource reports whether a file is in a language that has functions to find.
func IsSource(path string) bool {
	lang := languageOf(path)
	return lang != nil && !lang.plain && !isInstalled(path)
}

// Functions returns the functions and methods that other files could call, without their lines. Those that
// share a name and an owner count as one. It reports false if the text is too large or too slow to parse.
func Functions(path string, text []byte) (map[Definition]Digest, bool) {
	if !IsSource(path) || len(text) > maxFileSize {
		return nil, false
	}
	f, functions := parse(path, string(text)), map[Definition]Digest{}
	for _, at := range slices.Sorted(maps.Keys(f.declAt)) {
		d := f.declAt[at]
		if f.overBudget() {
			break
		}
		if d.kind != function && d.kind != macro || f.enclosing(at, func(outer *decl) bool { return outer != d && outer.kind == function }) != nil {
			continue
		}
		functions[Definition{Path: path, Name: d.name, Owner: d.owner}] += f.digest(f.extent(d))
	}
	return functions, !f.overBudget()
}

// LastLine returns the line on which a definition ends, or 0 if the search does not know the definition.
func (r *Result) LastLine(d Definition) int {
	found := r.locate(d)
	if found == nil {
		return 0
	}
	f := found.file
	return f.line(min(f.extent(found).to, len(f.tokens)) - 1)
}

// extent is a function's tokens, with the modifiers and the receiver on the line of its name.
func (f *file) extent(d *decl) span {
	from := d.at
	for from > 1 && !f.first(from) && !f.is(from-1, "{", "}", ";", ",") {
		from--
	}
	if d.body.to > d.at {
		return span{from, d.body.to}
	}
	// With no braces to go by, it takes the lines that are indented further, and Ruby's and Elixir's handlers, which are not.
	to := d.at + 1
	for to < len(f.tokens) && f.kind(to) != closing && (!f.first(to) || f.column(to) > f.column(from) || f.column(to) == f.column(from) && f.is(to, "rescue", "ensure")) {
		to = f.next(to)
	}
	return span{from, to}
}

func (f *file) digest(tokens span) Digest {
	var h maphash.Hash
	h.SetSeed(digestSeed)
	for i := tokens.from; i < tokens.to; i++ {
		if f.family == python && f.first(i) && f.parent(i) == 0 {
			maphash.WriteComparable(&h, f.column(i)-f.column(tokens.from))
		}
		// A formatter adds a comma after the last item when it breaks a list into lines.
		if f.text(i) == "," && f.kind(i+1) == closing && f.first(i+1) {
			continue
		}
		_, _ = h.WriteString(strings.ReplaceAll(f.text(i), "\r\n", "\n"))
		_ = h.WriteByte(0)
	}
	return Digest(h.Sum64())
}
