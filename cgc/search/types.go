package search

// instanceOf returns a value of the type that d declares, names or extends.
func (p *project) instanceOf(d *decl) ref {
	switch {
	case d == nil:
		return ref{}
	case d.kind == class:
		return ref{kind: instance, decl: d}
	case d.kind != alias && d.kind != extension:
		return ref{}
	}
	return p.memoize(d, func() ref {
		f, v := d.file, p.typeAt(d.file, d.typ)
		if !d.unsure {
			return v
		}
		// A type parameter can be any type. Only a lone bound that we can read says where its methods are.
		bounds := 0
		for _, other := range f.decls[d.name] {
			if other.visible == d.visible && other.typ > 0 {
				bounds++
			}
		}
		isReadable := v.kind == instance || f.is(d.typ, "AsRef", "Into", "IntoIterator", "Iterator")
		end := f.afterAngles(f.pathEnd(d.typ) + 1)
		if f.text(end) == "+" && f.text(end+1) == "?" {
			end += 3 // ?Sized adds no methods
		}
		if !isReadable || bounds != 1 || f.text(end) == "+" {
			return ref{}
		}
		return v
	})
}

func (f *file) skipTypePrefix(i int) int {
	for {
		switch {
		case f.text(i) == "'":
			i += 2
		case f.is(i, "&", "&&", "*", "mut", "const", "dyn", "impl", "readonly", "::", "|"):
			i++
		default:
			return i
		}
	}
}

func holding(item ref) ref { return ref{kind: foreignValue, item: &item} }

// typeAt returns a value of the type that is written from i on.
func (p *project) typeAt(f *file, i int) ref {
	if i == 0 {
		return ref{}
	}
	return p.bounded(func() ref {
		i = f.skipTypePrefix(i)
		switch {
		case f.family == golang && f.is(i, "[", "..."):
			return holding(p.typeAt(f, f.next(i)))
		case f.family == golang && f.text(i) == "map":
			return holding(p.typeAt(f, f.next(i+1)))
		case f.family == rust && f.text(i) == "[":
			item := p.typeAt(f, i+1)
			return ref{kind: foreignValue, item: &item, plain: item.plain}
		case f.family == rust && f.text(i) == "(":
			return ref{kind: foreignValue, file: f, tuple: i}
		case f.family == python && f.kind(i) == quoted:
			return p.pythonQuotedType(f, i)
		case f.is(i, "None", "null", "undefined") && f.text(i+1) == "|":
			return p.typeAt(f, i+2)
		case f.family == python && f.text(i) == "(" && f.text(f.next(i)) != "|":
			return p.typeAt(f, i+1)
		case !f.isName(i):
			return ref{}
		}
		return p.compoundType(f, i)
	})
}

// compoundType reads a type that starts with a name, with its arguments, array brackets and alternatives.
func (p *project) compoundType(f *file, i int) ref {
	last := f.pathEnd(i)
	arguments, end := 0, f.afterAngles(last+1)
	if f.family != script && f.text(end) == "[" {
		end = f.next(end)
	}
	if end > last+1 {
		arguments = last + 2
	}
	v := p.namedType(f, last, arguments)
	for ; f.family == script && f.text(end) == "[" && !f.first(end); end += 2 {
		if f.text(end+1) != "]" {
			return ref{}
		}
		v = holding(v)
	}
	for f.text(end) == "|" && f.is(end+1, "None", "null", "undefined") {
		end += 2
	}
	if f.family != rust && f.family != golang && f.text(end) == "|" {
		return oneOf([]ref{v, p.typeAt(f, end+1)})
	}
	if f.family != rust && f.is(end, "|", "&", "is") || f.family == script && f.text(end) == "extends" && f.text(i-1) != "extends" {
		return ref{}
	}
	return v
}

// tupleField returns a field, by number, of a Rust tuple, tuple struct or variant.
func (p *project) tupleField(of ref, n int) ref {
	if of.key != nil && n < 2 {
		return [...]ref{*of.key, *of.entry}[n]
	}
	if of.kind == foreignValue && n < len(of.options) {
		return of.options[n]
	}
	f, open := of.file, of.tuple
	if of.decl != nil {
		f, open = of.decl.file, of.decl.params
	}
	if open == 0 || n >= len(f.items(open)) {
		return ref{}
	}
	i := f.items(open)[n].from
	if f.text(i) == "pub" {
		if i++; f.text(i) == "(" && f.touches(i-1) {
			i = f.next(i)
		}
	}
	return p.typeAt(f, i)
}

// namedType returns a value of the type that is named at i, whose type arguments, if any, start at a token.
func (p *project) namedType(f *file, i, arguments int) ref {
	for f.text(arguments) == "'" {
		if arguments += 3; f.text(arguments-1) == ">" {
			arguments = 0
		}
	}
	if f.text(arguments) == "Item" && f.text(arguments+1) == "=" {
		arguments += 2
	}
	t, name := p.name(f, i, true), f.text(i)
	if f.family == rust && t.kind == foreign {
		name = t.name // as in use std::io::Result as IoResult
	}
	if f.family == python {
		if v, ok := p.pythonType(f, t, i); ok {
			return v
		}
	}
	switch {
	case t.kind == declared:
		v := p.instanceOf(t.decl)
		if v.name == "Result" && arguments > 0 { // as in type Result<T> = std::result::Result<T, Error>
			item := p.typeAt(f, arguments)
			v.item, v.plain = &item, item.plain
		}
		return v
	case t.kind == foreignValue:
		return t // Self, in an impl for a library's type
	case t.kind == foreign && wrappers[name], t.kind == unknown && f.family == script && wrappers[name]:
		return p.typeAt(f, arguments)
	case t.kind != foreign || opaqueTypes[name]:
		return ref{}
	case f.family == rust && f.is(f.chainStart(i)-1, "dyn", "impl") && !containers[name]:
		return ref{} // a library's trait, which a type of the project may implement
	}
	v := ref{kind: foreignValue, name: name, plain: arguments == 0 && (f.family == golang || f.family == rust)}
	if arguments > 0 {
		if v.item = (&ref{}); containers[v.name] {
			*v.item = p.typeAt(f, arguments)
			v.plain = v.item.plain
		} else if dictionaries[v.name] {
			entry := p.typeAt(f, f.find(arguments, ",", ">")+1)
			if v.entry = &entry; f.family == rust {
				key := p.typeAt(f, arguments)
				*v.item = ref{kind: foreignValue, key: &key, entry: &entry}
			} else if f.family == python {
				*v.item = p.typeAt(f, arguments)
			}
		} else if f.family != golang && !f.builtins[v.name] && !otherGenerics[v.name] && !t.isStandard() {
			return ref{} // it may have the methods of its argument, as a smart pointer has
		}
	}
	return v
}
