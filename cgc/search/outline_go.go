package search

import (
	"path"
	"slices"

	"agent-hud/internal/lazy"
)

// goPackageName takes from an import path the name that its package has by convention.
var goPackageName = lazy.Regexp(`(\w+)(?:[-.]go)?(?:[./]v\d+)?$`)

func (f *file) outlineGo(i int) int {
	switch f.text(i) {
	case "package":
		f.pkg = f.text(i + 1)
	case "import":
		f.imports = append(f.imports, span{i, f.until(i+1, f.first)})
		f.goSpecs(i, f.goImport)
	case "type":
		if f.text(i-1) != "(" {
			f.goSpecs(i, f.goType)
		}
	case "var", "const":
		f.goSpecs(i, f.goVariables)
	case "func":
		f.goFunction(i)
	case "struct", "interface":
		if f.text(i+1) == "{" {
			f.goLines(i+1, f.goMember)
		}
	case ":=":
		f.goShortVariables(i)
	}
	return 0
}

// goSpecs reads the one declaration after a keyword, or each of a group.
func (f *file) goSpecs(keyword int, read func(at int, block span)) {
	if f.text(keyword+1) != "(" {
		read(keyword+1, f.block(keyword))
		return
	}
	f.goLines(keyword+1, func(at int) { read(at, f.block(keyword)) })
}

func (f *file) goLines(open int, read func(at int)) {
	for i := open + 1; i < f.mate(open); i = f.next(i) {
		if i == open+1 || f.text(i-1) == ";" || f.first(i) && f.kind(i-1) != punctuation {
			read(i)
		}
	}
}

func (f *file) goImport(at int, block span) {
	switch module := f.unquote(at); {
	case f.text(at) == ".":
		f.declareImport("", at, block, f.unquote(at+1), "")
	case f.kind(at) == word:
		f.declareImport(f.text(at), at, block, f.unquote(at+1), "")
	default:
		name := path.Base(module)
		if m := goPackageName().FindStringSubmatch(module); m != nil {
			name = m[1]
		}
		f.declareImport(name, at, block, module, "")
	}
}

func (f *file) goType(at int, block span) {
	d, i := f.declare(class, at, block), at+1
	if f.text(i) == "[" && f.touches(at) {
		i = f.next(i)
	}
	switch f.text(i) {
	case "=":
		d.kind, d.typ = alias, i+1
	case "struct", "interface":
		d.abstract = f.text(i) == "interface"
		f.setBody(d, f.inside(i+1))
	default:
		d.bases = []int{i}
	}
}

func (f *file) goMember(at int) {
	owner := f.scope(at)
	if !owner.isType() || owner.body.from != f.parent(at) {
		owner = &decl{} // a type with no name
	}
	last := f.pathEnd(at)
	if f.text(at) == "*" {
		last = f.pathEnd(at + 1)
	}
	switch {
	case f.text(at+1) == "(":
		d := f.declareMember(function, at)
		d.params, d.typ = at+1, f.goResult(at+1, 0)
	case last > at || f.first(at+1) || f.kind(at+1) == quoted || f.is(at+1, "}", ";") || f.text(at+1) == "[" && f.touches(at):
		owner.bases = append(owner.bases, at)
		f.declareMember(variable, last).typ = at
		delete(f.declAt, last) // it is a use of the type as well
	default:
		names := f.goNames(at)
		for _, name := range names {
			f.declareMember(variable, name).typ = names[len(names)-1] + 1
		}
	}
}

func (f *file) goNames(at int) []int {
	names := []int{at}
	for ; f.text(at+1) == "," && f.isName(at+2); at += 2 {
		names = append(names, at+2)
	}
	return names
}

func (f *file) goVariables(at int, block span) {
	names := f.goNames(at)
	after := names[len(names)-1] + 1
	if block.from > 0 {
		block.from = f.expression(at).to
	}
	for n, name := range names {
		switch d := f.declare(variable, name, block); {
		case f.text(after) != "=" && !f.first(after):
			d.typ = after
		case f.text(after) == "=" && n == 0:
			d.value = f.expression(after + 1)
		}
	}
}

func (f *file) goShortVariables(assign int) {
	at := assign - 1
	for f.text(at-1) == "," {
		at -= 2
	}
	value := f.expression(assign + 1)
	visible := span{value.to, f.block(assign).to}
	if f.is(at-1, "if", "for", "switch") {
		// The brace of a block follows a space, and that of a literal does not.
		open := f.until(assign, func(j int) bool { return f.text(j) == "{" && !f.touches(j-1) })
		value.to = min(value.to, open)
		visible = span{value.to, f.until(open, f.breaks)}
	} else if f.is(f.parent(assign)+1, "case", "default") {
		visible.to = f.find(assign, "case", "default")
	}
	for n, name := range f.goNames(at) {
		switch d := f.declare(variable, name, visible); {
		case f.text(value.from) != "range" && (n == 0 || f.text(value.to) != ","):
			d.value, d.resultIndex = value, n
		case f.text(value.from) == "range" && n == 1:
			d.value, d.element = span{value.from + 1, value.to}, true
		}
	}
}

func (f *file) goFunction(keyword int) {
	at, receiver, params := keyword+1, 0, keyword+1
	var d *decl
	if f.parent(keyword) == 0 && f.breaks(keyword) {
		if f.text(at) == "(" {
			receiver, at = at, f.next(at)
		}
		d, params = f.declare(function, at, f.inside(0)), f.find(at+1, "(")
		d.params, d.typ = params, f.goResult(params, 0)
	}
	if receiver > 0 {
		last := f.mate(receiver) - 1
		if f.text(last) == "]" {
			last = f.previous(last)
		}
		d.member, d.owner, d.visible = true, f.text(last), span{}
	}
	open := f.until(f.next(params), func(j int) bool {
		return f.first(j) || f.is(j, ",", "=", ";") || f.text(j) == "{" && !f.is(j-1, "struct", "interface")
	})
	if f.text(open) != "{" {
		return
	}
	for _, list := range []int{receiver, params, f.next(params)} {
		if f.text(list) == "(" {
			f.goParams(list, f.inside(open))
		}
	}
	if d != nil {
		f.setBody(d, f.inside(open))
	}
}

// goParams reads from the right, since in "a, b T" a name takes the type of the next.
func (f *file) goParams(open int, body span) {
	typ := 0
	for _, param := range slices.Backward(f.items(open)) {
		if f.goIsNamed(param) {
			typ = param.from + 1
		}
		if typ > 0 {
			f.declare(variable, param.from, body).typ = typ
		}
	}
}

func (f *file) goIsNamed(param span) bool {
	return param.to > param.from+1 && f.isName(param.from) && !f.touches(param.from)
}

// goResult returns the type of a function's nth result, or 0.
func (f *file) goResult(params, n int) int {
	i := f.next(params)
	if f.first(i) || f.is(i, "{", "}") {
		return 0
	}
	if f.text(i) != "(" && n == 0 {
		return i
	}
	results := f.items(i)
	if n >= len(results) {
		return 0
	}
	if named := slices.IndexFunc(results[n:], f.goIsNamed); named >= 0 {
		return results[n+named].from + 1
	}
	return results[n].from
}
