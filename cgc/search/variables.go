package search

import (
	"slices"
	"strings"
)

// heldAt is held for the name at i, with what the code before it tells about a variable.
func (p *project) heldAt(f *file, i int) ref {
	v := p.name(f, i, false)
	if v.kind != declared || v.decl.kind != variable || f.family != python && f.family != script {
		return p.held(v)
	}
	if last := f.lastAssignment(i); last != nil && v.several {
		if assigned := p.assigned(last); assigned.isKnown() {
			return assigned
		}
	}
	if held := p.held(v); held.kind == instance || !f.isNarrowed(i) {
		return held
	}
	return ref{}
}

// lastAssignment returns the assignment to a Python variable that every way to its use at i passes last, or nil.
func (f *file) lastAssignment(i int) *decl {
	if f.family != python || f.qualified(i) {
		return nil
	}
	var last *decl
	for _, d := range f.visible(i, false) {
		if max(d.at, d.value.to) <= i {
			last = d
		}
	}
	if last == nil || last.parent != f.scope(i) || !f.breaks(last.at) || i-last.at > maxSteps {
		return nil
	}
	for j := last.at + 1; j <= i; j = f.next(j) {
		if f.breaks(j) && (f.column(j) < f.column(last.at) || f.is(j, "for", "while", "async")) {
			return nil
		}
	}
	return last
}

// isNarrowed reports whether the code shortly before i tests whether what is named there has a class that may be the project's.
func (f *file) isNarrowed(i int) bool {
	from := i - maxSteps/2
	if scope := f.scope(i); scope != nil {
		from = max(from, scope.body.from)
	}
	for j := max(from, 1); j < i; j++ {
		if f.text(j) == f.text(i) && (f.text(j+1) == "instanceof" || f.text(f.parent(j)-1) == "isinstance" && !f.namesBuiltins(j+2)) {
			return true
		}
	}
	return false
}

// held returns the value of a variable or a property. Anything else stands for itself.
func (p *project) held(v ref) ref {
	if v.kind == foreign && v.via != nil && v.via.kind == foreignValue {
		if v.via.plain {
			return ref{kind: foreignValue, plain: true}
		}
		return ref{} // a library's object may hold one of the project's
	}
	if v.kind == either {
		var options []ref
		for _, option := range v.options {
			options = append(options, p.held(option))
		}
		return oneOf(options)
	}
	if v.kind != declared {
		return v
	}
	d := v.decl
	if d.kind == function && (d.file.text(d.at-1) == "get" || slices.ContainsFunc(d.decorators(), isProperty)) {
		return p.resultOf(d)
	}
	if d.kind != variable {
		return v
	}
	return p.memoize(d, func() ref { return p.variable(d) })
}

func isProperty(decorator string) bool { return strings.HasSuffix(decorator, "property") }

// variable returns the declared type of d, or else one of the values that it is assigned.
func (p *project) variable(d *decl) ref {
	f := d.file
	var assignments []*decl
	var options []ref
	for _, other := range f.decls[d.name] {
		if other == d || other.kind == variable && other.member == d.member && (d.member && other.parent == d.parent || !d.member && other.visible == d.visible) {
			if other.typ > 0 {
				return p.typeAt(f, other.typ)
			}
			assignments = append(assignments, other)
		}
	}
	// In TypeScript the first value fixes the type, but a later one may be of a subclass.
	isReassigned := f.isReassigned(d)
	if isReassigned && (!f.isTypeScript() || f.text(d.value.from) == "{") {
		return ref{}
	}
	for _, a := range assignments {
		if a.isEmpty() && len(assignments) > 1 {
			continue
		}
		v := p.assigned(a)
		// A class attribute in Python may be a descriptor, whose value is of another type.
		isDescriptor := f.family == python && a.member && !f.qualified(a.at) && (v.kind != foreignValue || v.name != "")
		if !v.isKnown() || isDescriptor {
			return ref{}
		}
		v.exact = v.exact && !d.member && !isReassigned
		options = append(options, v)
	}
	return oneOf(options)
}

// isEmpty reports whether d is a variable that is set to nothing.
func (d *decl) isEmpty() bool {
	return d.kind == variable && d.file.isNothing(d.value)
}

// isReassigned reports whether a JavaScript variable is given a second value, which may be of any type.
func (f *file) isReassigned(d *decl) bool {
	if f.family != script || f.text(d.at-1) == "const" {
		return false
	}
	for i := d.at + 1; i < d.visible.to; i++ {
		if f.text(i+1) == "=" && f.text(i) == d.name {
			return true
		}
	}
	return false
}

// assigned returns what one declaration gives its variable.
func (p *project) assigned(d *decl) ref {
	f := d.file
	switch {
	case d.unsure && f.family == python:
		return p.unpacked(d)
	case d.unsure:
		return p.patternPart(d)
	case d.element:
		return itemOf(p.iterated(p.spanValue(f, d.value)))
	case f.family == python && f.text(d.at-1) == "*" && f.is(d.at-2, "(", ",", "*"):
		return ref{kind: foreignValue} // *args or **kwargs
	case f.family == python && f.text(d.at-1) == "as":
		return p.entered(d)
	case d.resultIndex > 0:
		if callee := p.name(f, f.operand(d.value.to-1), false); callee.kind == declared && callee.decl.kind == function {
			return p.typeAt(callee.decl.file, callee.decl.file.goResult(callee.decl.params, d.resultIndex))
		}
		return ref{}
	case d.value == span{} && !d.member && f.family == rust:
		return p.closureParam(f, d.at)
	case d.value == span{} && !d.member && f.family == python:
		return p.fixtureValue(d)
	case d.value == span{} && !d.member:
		return p.callbackParam(d)
	}
	return p.spanValue(f, d.value)
}

// position returns which item of the brackets around it holds a token.
func (f *file) position(i int) int {
	return slices.IndexFunc(f.items(f.parent(i)), func(item span) bool { return item.holds(i) })
}

// patternPart returns what a name takes from JavaScript's { a, b }, or from Rust's (a, b) or Variant(a, b).
func (p *project) patternPart(d *decl) ref {
	f, open := d.file, d.file.parent(d.at)
	switch {
	case !d.pattern.holds(open) || f.find(open+1, "..", "...") < d.at:
	case f.family == script && open == d.pattern.from && f.text(open) == "{" && f.is(d.at-1, "{", ","):
		return p.held(p.member(p.spanValue(f, d.whole), d.name, false))
	case f.family == rust:
		return p.matched(d, d.at)
	}
	return ref{}
}

// matched returns the value that the part of d's Rust pattern at i is matched with.
func (p *project) matched(d *decl, i int) ref {
	f, open := d.file, d.file.parent(i)
	switch {
	case !d.pattern.holds(open):
		if f.text(d.pattern.from-1) == "for" {
			return itemOf(p.iterated(p.spanValue(f, d.whole)))
		}
		if d.whole == (span{}) && f.is(d.pattern.to, "|", ",") {
			return p.closureParam(f, d.pattern.from)
		}
		return p.spanValue(f, d.whole)
	case f.is(open-1, "Some", "Ok"):
		return itemOf(p.matched(d, open))
	case f.is(open-1, "Occupied", "Vacant") && p.name(f, open-1, false).kind == foreign:
		return ref{kind: foreignValue, name: f.text(open-1) + "Entry"}
	case f.text(open) == "(" && f.isName(open-1):
		return p.tupleField(p.name(f, open-1, false), f.position(i))
	case f.text(open) == "(":
		return p.tupleField(p.matched(d, open), f.position(i))
	case f.text(open) == "{" && f.position(i) >= 0:
		field := f.until(f.items(open)[f.position(i)].from, f.isName)
		return p.namedField(p.name(f, open-1, false), f.text(field))
	}
	return ref{}
}

// namedField returns a field of a Rust struct or variant.
func (p *project) namedField(of ref, name string) ref {
	if of.kind != declared {
		return ref{}
	}
	f, open := of.decl.file, of.decl.file.find(of.decl.at, "{", ",", ";")
	for _, field := range f.items(open) {
		if at := f.until(field.from, f.isName); f.text(at) == name {
			return p.typeAt(f, at+2)
		}
	}
	return ref{}
}

// callbackParam returns the type of a parameter that declares none, from the call to which its function is passed.
func (p *project) callbackParam(d *decl) ref {
	f, head, n := d.file, d.at, 0
	switch {
	case f.family == script && f.arrowAfter(f.parent(d.at)) > 0:
		head, n = f.parent(d.at), f.position(d.at)
	case f.family == script && f.text(d.at+1) == "=>":
	default:
		return ref{}
	}
	call := f.parent(head)
	if f.text(call) != "(" || f.kind(f.operand(f.mate(call))) != word || f.position(head) < 0 {
		return ref{}
	}
	callee := p.name(f, f.operand(f.mate(call)), false)
	if callee.kind == foreign && callee.via != nil && n == 0 && visitingMethods[callee.name] {
		return itemOf(*callee.via)
	}
	if callee.kind == declared && callee.decl.kind == class {
		callee = p.member(callee, "constructor", false)
	}
	if callee.kind != declared || callee.several {
		return ref{}
	}
	g := callee.decl.file
	callback := g.paramType(callee.decl.params, f.position(head))
	if g.isName(callback) {
		named := p.name(g, g.pathEnd(callback), true)
		if named.kind != declared {
			return ref{}
		}
		g, callback = named.decl.file, named.decl.typ
	}
	if g.arrowAfter(callback) == 0 {
		return ref{}
	}
	return p.typeAt(g, g.paramType(callback, n))
}

// paramType returns the type of the nth parameter in TypeScript or Rust, or 0.
func (f *file) paramType(open, n int) int {
	params := f.items(open)
	if f.text(open+1) == "this" {
		n++
	}
	if n < 0 || n >= len(params) || f.text(params[n].from) == "..." {
		return 0
	}
	if colon := f.find(params[n].from, ":", ","); f.text(colon) == ":" {
		return colon + 1
	}
	return 0
}
