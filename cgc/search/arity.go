package search

import "strings"

// accepts reports whether the call at i can have as many arguments as it has, if it is a call of d.
func (d *decl) accepts(f *file, i int) bool {
	open := f.arguments(i)
	if open == 0 || d.kind != function || d.file.text(d.params) != "(" || f.mate(open) == 0 || d.mayHaveOtherSignature() {
		return true
	}
	count, spread := f.countArguments(open)
	least, most := d.arity()
	switch hasSelf := d.takesSelf(); {
	case f.family == rust && f.text(i-1) == "." && !hasSelf:
		return false
	case f.family == rust && f.text(i-1) == ".":
		count++
	case f.family == python && hasSelf:
		least-- // it is passed only in a call through the class
		if !f.mayPassSelf(i) {
			most--
		}
	}
	return spread || least <= count && count <= most && (f.family != python || d.takesKeywords(f, open))
}

// mayHaveOtherSignature reports whether callers may see another signature than d's.
func (d *decl) mayHaveOtherSignature() bool {
	for _, name := range d.decorators() {
		if name != "staticmethod" && name != "classmethod" {
			return true
		}
	}
	for _, other := range d.file.decls[d.name] {
		if other != d && other.parent == d.parent && other.owner == d.owner && d.file.family != rust {
			return true
		}
	}
	return d.file.family == script && !d.file.isTypeScript() // JavaScript checks no count
}

func (d *decl) takesSelf() bool {
	f := d.file
	if f.family == python {
		return d.member && strings.Join(d.decorators(), "") != "staticmethod"
	}
	return f.text(f.skipTypePrefix(d.params+1)) == "self"
}

// arity returns the least and the most arguments, with self.
func (d *decl) arity() (least, most int) {
	f := d.file
	for _, p := range f.items(d.params) {
		mark := f.until(p.from, func(j int) bool { return j >= p.to || f.is(j, "=", "?", "...", "void") })
		switch {
		case f.family == python && p.to == p.from+1 && f.is(p.from, "*", "/"), f.family == script && f.text(p.from) == "this":
		case f.text(mark) == "..." || f.family == python && f.text(p.from) == "*":
			most += maxSteps
		case mark < p.to && f.family != rust, f.family == script && len(f.text(p.to-1)) == 1: // a type parameter may be void
			most++
		default:
			least, most = least+1, most+1
		}
	}
	return least, most
}

// countArguments also reports whether the true count may be another.
func (f *file) countArguments(open int) (count int, unsure bool) {
	items := f.items(open)
	for _, item := range items {
		hidesCommas := f.until(item.from, func(j int) bool { return j >= item.to || f.is(j, "lambda", "for", "$", "#") }) < item.to
		if f.family == rust && f.is(item.from, "|", "move") {
			bar := f.find(item.from, "|", "||")
			hidesCommas = f.text(bar) == "|" && f.find(bar+1, "|") > item.to
		}
		isSpread := f.text(item.from) == "..." || f.text(item.to-1) == "..." || f.family == python && f.text(item.from) == "*"
		unsure = unsure || hidesCommas || isSpread
	}
	// In Go, one call can supply all the arguments.
	return len(items), unsure || f.family == golang && len(items) == 1 && f.text(items[0].to-1) == ")"
}
