package search

import (
	"strings"

	"agent-hud/internal/lazy"
)

// quotedType matches a forward reference to one class, which may be optional.
var quotedType = lazy.Regexp(`^(?:(?:\w+\.)?Optional\[([\w.]+)\]|([\w.]+)(?: ?\| ?None)?)$`)

// pythonQuotedType returns a value of the type that the string at i names.
func (p *project) pythonQuotedType(f *file, i int) ref {
	match := quotedType().FindStringSubmatch(f.unquote(i))
	if match == nil {
		return ref{}
	}
	t := ref{kind: module, file: f}
	for name := range strings.SplitSeq(match[1]+match[2], ".") {
		t = p.member(t, name, true)
	}
	if t.kind != declared {
		return ref{}
	}
	return p.instanceOf(t.decl)
}

// pythonType is namedType for the forms that only Python has, and reports whether t, named at i, is one.
func (p *project) pythonType(f *file, t ref, i int) (ref, bool) {
	switch {
	case t.kind == declared && t.decl.kind == variable && !t.several:
		return p.pythonAlias(t.decl), true
	case t.kind != foreign:
	case f.is(i, "str", "bytes"):
		return ref{kind: foreignValue, name: f.text(i), plain: true}, true
	case f.text(i+1) != "[":
	case f.text(i) == "Union":
		return p.anyType(f, i+1), true
	case f.is(i, "Tuple", "tuple"):
		v := holding(p.anyType(f, i+1))
		if !f.is(f.mate(i+1)-1, "...") {
			v.file, v.tuple = f, i+1
		}
		return v, true
	}
	return ref{}, false
}

// pythonAlias returns a value of the type that a variable stands for: the one that it is assigned, or a TypeVar's bound.
func (p *project) pythonAlias(d *decl) ref {
	f, open := d.file, d.file.pathEnd(d.value.from)+1
	switch {
	case !d.isGlobal() || d.element:
	case f.text(open-1) == "TypeVar":
		if bound := f.find(open+1, "bound"); f.text(bound) == "bound" {
			return p.typeAt(f, bound+2)
		}
	case f.isName(d.value.from) && f.text(open) != "(" && f.find(d.value.from, "if", "or") >= d.value.to:
		return p.typeAt(f, d.value.from)
	}
	return ref{}
}

// anyType returns a value of any of the types in a bracket.
func (p *project) anyType(f *file, open int) ref {
	var options []ref
	for _, item := range f.items(open) {
		if !f.is(item.from, "None", "...") {
			options = append(options, p.typeAt(f, item.from))
		}
	}
	return oneOf(options)
}

// namesBuiltins reports whether the last argument of isinstance, at i, has only classes of the language.
func (f *file) namesBuiltins(i int) bool {
	for j := i; j < min(f.mate(f.parent(i)), i+maxSteps); j++ {
		if f.kind(j) == word && (!f.builtins[f.text(j)] || f.text(j) == "type") {
			return false
		}
	}
	return true
}
