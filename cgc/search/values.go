package search

// value returns what the expression that ends at i stands for, following variables to their types.
func (p *project) value(f *file, i int) ref {
	return p.deeper(func() ref {
		open, operand := f.mate(i), f.operand(i)
		switch text := f.text(i); {
		case f.kind(i) == quoted || f.kind(i) == number && !f.qualified(i):
			return ref{kind: foreignValue, plain: true}
		case f.kind(i) == number:
			return p.tupleField(p.value(f, i-2), int(text[0]-'0'))
		case f.kind(i) == word:
			return p.held(p.name(f, i, false))
		case text == "?":
			return itemOf(p.value(f, operand))
		case text == "!":
			return p.value(f, operand)
		case text == ")" && f.family == golang && f.text(open-1) == ".":
			return p.typeAt(f, open+1)
		case text == ")" && operand > 0:
			return p.result(f, operand, open)
		case text == ")" && open > 0:
			return p.spanValue(f, span{open + 1, i})
		case text == "}" && operand > 0:
			return p.construct(p.name(f, operand, true))
		case text == "]" && operand > 0 && !f.isMacroCall(operand):
			if f.is(f.find(open+1, ":", ".."), ":", "..") {
				return p.value(f, operand)
			}
			return itemOf(p.value(f, operand))
		case text == "]" || text == "}" && f.family == python:
			return ref{kind: foreignValue}
		}
		return ref{}
	})
}

// spanValue is value for a whole expression, which is unknown if it has an operator.
func (p *project) spanValue(f *file, s span) ref {
	start := f.until(s.from, func(j int) bool { return !f.is(j, "&", "*", "mut", "new", "await") || f.text(j+1) == "(" })
	if s.to <= start {
		return ref{}
	}
	if as := f.until(start, func(j int) bool { return j >= s.to || f.text(j) == "as" }); as < s.to && f.chainStart(as-1) == start {
		return p.typeAt(f, as+1)
	}
	if f.family == golang && f.is(start, "[", "map") && f.text(s.to-1) == "}" {
		return p.typeAt(f, start)
	}
	if f.chainStart(s.to-1) != start {
		return ref{}
	}
	v := p.value(f, s.to-1)
	if f.text(s.from) == "await" && v.name == "Promise" {
		return itemOf(v)
	}
	return v
}

func itemOf(v ref) ref {
	if v.plain {
		return ref{kind: foreignValue, plain: true}
	}
	if v.item == nil {
		return ref{}
	}
	return *v.item
}

// result returns what a call gives, whose callee ends at i.
func (p *project) result(f *file, i, open int) ref {
	first := span{open + 1, min(f.mate(open), f.find(open+1, ","))}
	switch name := f.text(i); {
	case f.kind(i) != word:
		return ref{}
	case f.isMacroCall(i) && (name == "vec" || name == "format"):
		return ref{kind: foreignValue}
	case f.isMacroCall(i):
		return ref{}
	case f.family == python && name == "super" && (first.to == first.from || f.enclosing(i, (*decl).isType) == p.value(f, first.to-1).decl):
		return p.superOf(f.enclosing(i, (*decl).isType))
	case f.family == golang && !f.qualified(i) && (name == "new" || name == "make"):
		return p.typeAt(f, first.from)
	case name == "require" || name == "import" || name == "import_module" || name == "__import__":
		return ref{kind: someModule}
	}
	callee := p.name(f, i, false)
	if callee.kind == foreign {
		return p.foreignResult(f, callee, first)
	}
	var receiver ref
	if callee.via != nil {
		receiver = *callee.via
	}
	if f.family == rust && f.text(i) == "clone" && callee.kind == absent && receiver.kind == instance ||
		f.family == rust && callee.kind != unknown && receiver.kind == declared && (f.text(i) == "default" || isUpper(f.text(i))) {
		return ref{kind: instance, decl: receiver.decl}
	}
	if callee = p.held(callee); callee.kind != declared {
		return ref{}
	}
	d := callee.decl
	switch {
	case d.kind != function:
		return p.construct(callee)
	case d.file.is(d.typ, "this", "Self") && receiver.decl.isType():
		return ref{kind: instance, decl: receiver.decl}
	case callee.several && f.family != golang && f.family != rust:
		return ref{} // overloads
	case d.typ == 0:
		return p.remembered(d, func() ref { return p.returned(d) })
	}
	return p.typeAt(d.file, d.typ)
}

// returned works out the result of a function with no declared type, if all its return statements agree.
func (p *project) returned(d *decl) ref {
	f, agreed := d.file, ref{}
	if len(d.decorators()) > 0 || d.member || f.text(d.at-2) == "async" {
		return ref{} // it may be wrapped or overridden
	}
	for i := d.body.from; i < d.body.to; i++ {
		if f.text(i) == "yield" || f.text(i) == "=>" && f.text(i+1) == "{" && f.parent(i) != f.parent(d.body.from) {
			return ref{}
		}
		if f.text(i) != "return" || f.scope(i) != d {
			continue
		}
		s := f.expression(i + 1)
		v := p.spanValue(f, s)
		if !v.isKnown() || f.text(s.to) == "," || agreed.kind != unknown && !v.sameAs(agreed) {
			return ref{}
		}
		agreed = v
	}
	return agreed
}

func (p *project) construct(t ref) ref {
	if t.kind == foreign && !opaqueTypes[t.name] {
		return ref{kind: foreignValue, name: t.name}
	}
	if t.kind != declared {
		return ref{}
	}
	v := p.instanceOf(t.decl)
	v.exact = v.kind == instance && !v.decl.abstract
	return v
}
