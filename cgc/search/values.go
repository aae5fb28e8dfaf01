package search

import "slices"

// value returns what the expression that ends at i stands for, following variables to their types.
func (p *project) value(f *file, i int) ref {
	return p.deeper(func() ref {
		open, operand := f.mate(i), f.operand(i)
		switch text := f.text(i); {
		case f.kind(i) == quoted || f.kind(i) == number && !f.qualified(i):
			return ref{kind: foreignValue, plain: true}
		case f.kind(i) == number:
			return p.tupleField(p.value(f, i-2), int(text[0]-'0'))
		case text == "__dict__":
			return ref{kind: foreignValue}
		case f.kind(i) == word:
			return p.heldAt(f, i)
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
			of := p.value(f, operand)
			if of.entry != nil {
				return *of.entry
			}
			return itemOf(of)
		case text == "]" && f.family == script && len(f.items(open)) == 1:
			item := p.spanValue(f, f.items(open)[0])
			item.exact = false
			return ref{kind: foreignValue, item: &item}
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
	if f.family == rust && f.is(start, "match", "if", "unsafe", "{") {
		return p.deeper(func() ref { return p.branchValue(f, span{start, s.to}) })
	}
	if as := f.until(start, func(j int) bool { return j >= s.to || f.text(j) == "as" }); as < s.to && f.chainStart(as-1) == start {
		return p.typeAt(f, as+1)
	}
	if f.family == golang && f.is(start, "[", "map") && f.text(s.to-1) == "}" {
		return p.typeAt(f, start)
	}
	if or := f.until(start, func(j int) bool { return j >= s.to || f.is(j, "or", "||") || f.text(j) == "?" && f.text(j+1) == "?" }); or < s.to && f.family != rust && f.family != golang {
		right := or + 1
		if f.text(or) == "?" {
			right++
		}
		return p.deeper(func() ref { return oneOf([]ref{p.spanValue(f, span{start, or}), p.spanValue(f, span{right, s.to})}) })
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

// branchValue returns the value of a Rust match, if or block. All branches have one type, so any that is known will do.
func (p *project) branchValue(f *file, s span) ref {
	if f.text(s.to-1) != "}" {
		return ref{}
	}
	var branches []span
	for open := f.find(s.from, "{"); open < s.to && f.text(open) == "{"; open = f.find(f.next(open), "{") {
		last := open + 1
		for i := last; i < f.mate(open); i = f.next(i) {
			if f.text(i) == "=>" && f.text(i+1) == "{" {
				branches = append(branches, span{i + 1, f.next(i + 1)})
			} else if f.text(i) == "=>" {
				branches = append(branches, f.expression(i+1))
			} else if f.text(i) == ";" {
				last = i + 1
			}
		}
		if f.text(s.from) != "match" {
			branches = append(branches, span{last, f.mate(open)})
		}
	}
	for _, branch := range branches {
		if v := p.spanValue(f, branch); v.kind == instance || v.kind == foreignValue {
			return v
		}
	}
	return ref{}
}

// iterated makes a value of a Rust type that implements Iterator into a container of its items.
func (p *project) iterated(v ref) ref {
	if v.kind == instance && v.decl.file.family == rust {
		if item := p.member(v, "Item", true); item.kind == declared {
			value := p.instanceOf(item.decl)
			return ref{kind: foreignValue, item: &value}
		}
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
	case f.family == python && name == "cast":
		return p.typeAt(f, first.from)
	case f.family == rust && name == "to_string":
		return ref{kind: foreignValue, plain: true}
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
	if items := p.iterated(receiver); callee.kind == absent && items.kind == foreignValue && f.text(i) != "clone" {
		return p.foreignResult(f, ref{kind: foreign, name: f.text(i), via: &items}, first)
	}
	if f.family == rust && f.is(i, "clone", "to_owned") && callee.kind == absent && receiver.kind == instance ||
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
	case d.typ > 0 && d.file.is(d.file.pathEnd(d.typ), "this", "Self") && receiver.decl.isType():
		return ref{kind: instance, decl: receiver.decl}
	case callee.several && f.family != golang && f.family != rust:
		return ref{} // overloads
	}
	return p.resultOf(d)
}

func (p *project) resultOf(d *decl) ref {
	return p.remembered(d, func() ref {
		if d.typ == 0 {
			return p.returned(d)
		}
		return p.typeAt(d.file, d.typ)
	})
}

// returned works out the result of a function with no declared type from its return statements.
func (p *project) returned(d *decl) ref {
	f := d.file
	var options []ref
	isWrapper := func(name string) bool { return !isProperty(name) && name != "staticmethod" && name != "classmethod" }
	if slices.ContainsFunc(d.decorators(), isWrapper) || f.is(d.at-2, "async") || f.is(d.at-1, "async") || f.text(d.value.from) == "async" {
		return ref{}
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
		if f.is(s.from, "None", "null", "undefined") {
			continue
		}
		if !v.isKnown() || f.text(s.to) == "," {
			return ref{}
		}
		v.exact = v.exact && !d.member // an override may return a subclass
		options = append(options, v)
	}
	return oneOf(options)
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
