package search

import "slices"

var (
	// rebuildingMethods return a container whose items are made from those of their receiver.
	rebuildingMethods = words("and_then enumerate filter_map find_map map")
	// closureMethods pass an item to a closure, as the visitingMethods do, and comparingMethods two.
	closureMethods = words("find_map inspect is_ok_and map_while max_by_key min_by_key partition position retain retain_mut " +
		"skip_while sort_by_key sort_unstable_by_key take_while try_for_each")
	comparingMethods = words("dedup_by max_by min_by sort_by sort_unstable_by")
	// readerMethods are those of Read and BufRead that wrap the reader in a type of the library's.
	readerMethods = words("bytes chain lines take")
)

// closureParam returns what is passed to the parameter of a Rust closure that starts at i.
func (p *project) closureParam(f *file, i int) ref {
	bar, n := i-1, 0
	for ; bar > f.parent(i) && f.text(bar) != "|" && i-bar < maxSteps/10; bar = f.previous(bar) {
		if f.text(bar) == "," {
			n++
		}
	}
	call := f.parent(i)
	if f.text(bar) != "|" || !f.is(bar-1, "(", ",", "move") || f.text(call) != "(" || f.kind(f.operand(f.mate(call))) != word {
		return ref{}
	}
	at := f.operand(f.mate(call))
	callee := p.name(f, at, false)
	if method := f.text(at); callee.via != nil && (callee.kind == foreign || callee.kind == absent) &&
		(n == 0 && (visitingMethods[method] || closureMethods[method]) || comparingMethods[method]) {
		return itemOf(p.iterated(*callee.via))
	}
	if callee.kind != declared || callee.decl.kind != function || callee.several {
		return ref{}
	}
	position := f.position(bar)
	if f.text(at-1) == "." {
		position++ // self
	}
	g := callee.decl.file
	if open := g.closureSignature(g.paramType(callee.decl.params, position)); open > 0 && n < len(g.items(open)) {
		return p.typeAt(g, g.items(open)[n].from)
	}
	return ref{}
}

// closureSignature returns the bracket of the Fn(…) that the type at i is, or is bound by, or 0.
func (f *file) closureSignature(i int) int {
	i = f.skipTypePrefix(i)
	starts := []int{i}
	for _, bound := range f.visible(i, true) {
		starts = append(starts, bound.typ)
	}
	for _, start := range starts {
		if f.is(start, "Fn", "FnMut", "FnOnce") && f.text(start+1) == "(" {
			return start + 1
		}
	}
	return 0
}

// macroResult returns the value of the macro call at i, if it is defined by one rule that takes one argument.
func (p *project) macroResult(f *file, i int, argument span) ref {
	macros := p.macrosNamed(f, f.text(i))
	if len(macros) != 1 {
		return ref{}
	}
	g, rule := macros[0].file, macros[0].body.from+1 // ($name:kind)
	open := g.next(rule) + 1
	if g.mate(rule) != rule+5 || g.text(open) != "{" || g.next(open)+1 < macros[0].body.to || g.mate(open)-open > maxSteps {
		return ref{}
	}
	body, outer := span{open, g.next(open)}, p.expanding
	p.expanding = expansion{g, body, g.text(rule + 2), p.spanValue(f, argument)}
	p.forget(g, body)
	v := p.branchValue(g, body)
	p.forget(g, body)
	p.expanding = outer
	return v
}

// macrosNamed returns the macros of a name in f, or else in the nearest module around it that declares the name.
func (p *project) macrosNamed(f *file, name string) []*decl {
	for n := 0; f != nil && n < maxDepth; n++ {
		if all := f.decls[name]; len(all) > 0 {
			return slices.DeleteFunc(slices.Clone(all), func(d *decl) bool { return d.kind != macro })
		}
		f = p.rustParent(ref{kind: module, file: f}).file
	}
	return nil
}

// An expansion gives a macro's parameter the value that one call passes.
type expansion struct {
	file  *file
	body  span
	param string
	value ref
}

func (e expansion) binds(f *file, i int) bool {
	return e.file == f && e.body.holds(i) && f.text(i) == e.param && f.text(i-1) == "$"
}

// forget drops what is known of the variables in a macro's body, which differs from call to call.
func (p *project) forget(f *file, body span) {
	for i := body.from; i < body.to; i++ {
		delete(p.values, f.declAt[i])
	}
}

// converted returns what parse::<T>() or collect::<T>() gives, whose name is at i.
func (p *project) converted(f *file, i int) ref {
	if f.text(i) == "parse" {
		return holding(p.typeAt(f, i+3))
	}
	return p.typeAt(f, i+3)
}

// tuple returns the value of the tuple expression in a bracket.
func (p *project) tuple(f *file, open int) ref {
	v := ref{kind: foreignValue}
	for _, part := range f.items(open) {
		v.options = append(v.options, p.spanValue(f, part))
	}
	return v
}

// rebuilt returns what one of the rebuildingMethods gives for its argument.
func (p *project) rebuilt(f *file, of ref, method string, argument span) ref {
	if method == "enumerate" {
		return holding(ref{kind: foreignValue, options: []ref{{kind: foreignValue, plain: true}, itemOf(of)}})
	}
	bar := argument.from
	if f.text(bar) == "move" {
		bar++
	}
	if f.text(bar) != "|" {
		return ref{kind: foreignValue}
	}
	made := p.spanValue(f, f.expression(f.find(bar+1, "|")+1))
	if method != "map" {
		made = itemOf(made)
	}
	return holding(made)
}

// isStandard reports whether something foreign is from Rust's own library, whose smart pointers are all among the wrappers.
func (v ref) isStandard() bool {
	for v.via != nil {
		v = *v.via
	}
	return v.name == "std" || v.name == "core" || v.name == "alloc"
}
