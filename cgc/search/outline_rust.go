package search

func (f *file) outlineRust(i int) int {
	if f.qualified(i) || f.text(i-1) == "'" {
		return 0
	}
	switch f.text(i) {
	case "fn":
		f.rustFunction(i + 1)
	case "struct", "enum", "trait", "union":
		f.rustType(i + 1)
	case "impl":
		if i == 1 || f.is(i-1, "}", ";", "{", "]", "unsafe") {
			f.rustImpl(i)
		}
	case "mod":
		if d := f.declare(namespace, i+1, f.block(i)); f.text(i+2) == "{" {
			f.setBody(d, f.inside(i+2))
		}
	case "type":
		if equals := f.find(i, "=", ";"); f.text(equals) == "=" {
			d := f.rustItem(alias, i+1)
			d.typ = equals + 1
			f.declareTypeParams(i+2, f.expression(equals))
		}
	case "const", "static":
		if f.text(i+2) == ":" {
			f.rustItem(variable, i+1).typ = i + 3
		}
	case "macro_rules":
		f.setBody(f.declare(macro, i+2, span{}), f.inside(i+3))
	case "use":
		end := f.find(i, ";")
		f.imports = append(f.imports, span{i, end})
		f.rustUse(span{i + 1, end}, i)
		return end
	case "let":
		f.rustLet(i)
	case "for":
		if in := f.find(i, "in", "{", ";"); f.text(in) == "in" {
			value := f.expression(in+1, "{")
			f.declarePattern(span{i + 1, in}, f.inside(value.to), value).element = true
		}
	case "|":
		if f.is(i-1, "(", ",", "=", "move", "{", "=>", "return", ":") {
			return f.rustClosure(i)
		}
	case "=>":
		f.rustArm(i)
	}
	return 0
}

// rustItem declares a member if it stands in an impl or a trait.
func (f *file) rustItem(kind declKind, at int) *decl {
	if f.scope(at).isType() {
		return f.declareMember(kind, at)
	}
	return f.declare(kind, at, f.block(at))
}

// rustHead reads the type parameters at i and their bounds. It returns the token after them, and the item's
// opening brace or its semicolon.
func (f *file) rustHead(i int) (after, open int) {
	open = f.find(i, "{", ";")
	whole := span{i, f.next(open)}
	for j := f.find(i, "where", "{", ";") + 1; j < open; j = f.find(j, ",", "{", ";") + 1 {
		if f.text(j+1) == ":" && f.text(j) != "Self" {
			d := f.declare(alias, j, whole)
			d.typ, d.unsure = j+2, true
		}
	}
	return f.declareTypeParams(i, whole), open
}

func (f *file) rustFunction(at int) {
	if f.kind(at) != word {
		return
	}
	d := f.rustItem(function, at)
	params, open := f.rustHead(at + 1)
	if d.params = params; f.text(f.next(params)) == "->" {
		d.typ = f.next(params) + 1
	}
	if f.text(open) == "{" {
		f.declareParams(f.items(params), f.inside(open))
		f.setBody(d, f.inside(open))
	}
}

func (f *file) rustType(at int) {
	if !f.isName(at) {
		return
	}
	d := f.declare(class, at, f.block(at))
	after, open := f.rustHead(at + 1)
	d.abstract = f.text(at-1) == "trait"
	for j := after; d.abstract && j < open && f.is(j, ":", "+"); j = f.find(j+1, "+", "{", "where") {
		d.bases = append(d.bases, j+1)
	}
	if f.text(after) == "(" {
		d.params = after
	}
	if f.text(open) != "{" {
		return
	}
	f.setBody(d, f.inside(open))
	if d.abstract {
		return
	}
	for _, field := range f.items(open) {
		if name := f.until(field.from, f.isName); f.isName(name) {
			if member := f.declareMember(variable, name); f.text(name+1) == ":" {
				member.typ = name + 2
			} else if f.text(name+1) == "(" {
				member.params = name + 1
			}
		}
	}
}

func (f *file) rustImpl(keyword int) {
	typ, open := f.rustHead(keyword + 1)
	if f.text(open) != "{" {
		return
	}
	var traits []int
	if j := f.find(typ, "for", "where", "{"); f.text(j) == "for" {
		traits, typ = []int{typ}, j+1
	}
	d := f.declareAs(f.text(f.pathEnd(f.skipTypePrefix(typ))), extension, keyword, span{})
	d.typ, d.bases = typ, traits
	f.setBody(d, f.inside(open))
}

// rustUse reads one branch of a use tree.
func (f *file) rustUse(tree span, keyword int) {
	last := f.pathEnd(tree.from)
	if f.text(tree.from) == "::" {
		last = f.pathEnd(tree.from + 1)
	}
	if f.text(last+1) == "::" {
		last += 2
	}
	at := last
	if f.is(last, "*", "self") {
		last = f.rustPathBefore(last)
	}
	name := f.text(last)
	switch {
	case f.text(at) == "{":
		for _, branch := range f.items(at) {
			f.rustUse(branch, keyword)
		}
		return
	case f.text(at) == "*":
		name = ""
	case f.text(at+1) == "as":
		at, name = at+2, f.text(at+2)
	}
	d := f.declareImport(name, at, f.block(keyword), "", f.text(last))
	d.pathEnd, d.exported = last, f.is(keyword-1, "pub", ")")
}

// rustPathBefore returns the segment before i in a use tree, or 0.
func (f *file) rustPathBefore(i int) int {
	if f.text(i-1) == "::" {
		return i - 2
	}
	for open := f.parent(i); f.text(open) == "{" && f.inImport(open); open = f.parent(open) {
		if f.text(open-1) == "::" {
			return open - 2
		}
	}
	return 0
}

func (f *file) rustLet(keyword int) {
	pattern := span{keyword + 1, f.find(keyword, ":", "=", ";")}
	equals := f.find(pattern.to, "=", ";")
	value, visible := span{}, span{equals, f.block(keyword).to}
	switch {
	case f.is(keyword-1, "if", "while", "&&"):
		value = f.expression(equals+1, "{", "&&")
		visible = span{value.to, f.next(f.find(equals, "{"))}
	case f.text(equals) == "=":
		value, visible.from = f.expression(equals+1, "else"), f.find(equals, ";")
	}
	if d := f.declarePattern(pattern, visible, value); f.text(pattern.to) == ":" {
		d.typ = pattern.to + 1
	}
}

func (f *file) rustClosure(bar int) int {
	end := f.find(bar+1, "|")
	var params []span
	for i := bar + 1; i < end; i = params[len(params)-1].to + 1 {
		params = append(params, span{i, f.find(i, ",", "|")})
	}
	f.declareParams(params, f.expression(end+1))
	return end + 1
}

func (f *file) rustArm(arrow int) {
	start := arrow
	for n := 0; n < maxSteps && start-1 > f.parent(arrow) && !f.is(start-1, ",", ";"); n++ {
		before := f.previous(start - 1)
		if f.text(start-1) == "}" && !isUpper(f.text(before)) {
			break // the block of the arm before
		}
		start = before + 1
	}
	guard, end := f.find(start, "if", "=>"), f.expression(arrow+1).to
	if f.text(arrow+1) == "{" {
		end = f.next(arrow + 1)
	}
	var value span
	subject := f.chainStart(f.parent(arrow) - 1)
	for f.is(subject-1, "*", "&", "mut", "$") {
		subject--
	}
	if f.text(subject-1) == "match" {
		value = span{subject, f.parent(arrow)}
	}
	f.declarePattern(span{start, guard}, span{guard, end}, value)
}
