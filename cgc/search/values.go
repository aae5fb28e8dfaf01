package search

// value returns what the expression that ends at i stands for, following variables to their types.
func (p *project) value(f *file, i int) ref {
	return p.bounded(func() ref {
		open, operand := f.mate(i), f.operand(i)
		switch text := f.text(i); {
		case f.kind(i) == quoted || f.kind(i) == number && !f.qualified(i):
			return ref{kind: foreignValue, plain: true}
		case f.kind(i) == number:
			return p.tupleField(p.value(f, i-2), int(text[0]-'0'))
		case text == "__dict__":
			return ref{kind: foreignValue}
		case p.expanding.binds(f, i):
			return p.expanding.value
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
		case text == ")" && f.family == rust && len(f.items(open)) > 1:
			return p.tuple(f, open)
		case text == ")" && open > 0:
			return p.spanValue(f, span{open + 1, i})
		case text == "}" && operand > 0:
			return p.construct(p.name(f, operand, true))
		case text == "}" && f.family == script && open > 0 && f.text(open-1) != "=>":
			return ref{kind: object, file: f, tuple: open}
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
		return p.bounded(func() ref { return p.branchValue(f, span{start, s.to}) })
	}
	if branches := f.branches(span{start, s.to}); branches != nil {
		return p.bounded(func() ref { return p.anyValue(f, branches) })
	}
	if f.family == script && f.text(s.to-2) == "as" && f.text(s.to-1) == "const" {
		s.to -= 2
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
		return p.bounded(func() ref { return oneOf([]ref{p.spanValue(f, span{start, or}), p.spanValue(f, span{right, s.to})}) })
	}
	if f.family == rust && f.text(start) == "$" {
		start++ // a macro's parameter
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
			switch {
			case f.text(i) == "=>" && f.text(i+1) == "{":
				branches = append(branches, span{i + 1, f.next(i + 1)})
			case f.text(i) == "=>":
				branches = append(branches, f.expression(i+1))
			case f.text(i) == ";":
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
