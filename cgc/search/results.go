package search

import (
	"slices"
	"strings"
)

// result returns what a call gives, whose callee ends at i.
func (p *project) result(f *file, i, open int) ref {
	first := span{open + 1, min(f.mate(open), f.find(open+1, ","))}
	switch name := f.text(i); {
	case f.kind(i) != word:
		return ref{}
	case f.isMacroCall(i) && (name == "vec" || name == "format"):
		return ref{kind: foreignValue}
	case f.isMacroCall(i):
		return p.macroResult(f, i, first)
	case f.family == python && name == "super":
		return p.pythonSuper(f, i, first)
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
	if f.is(i, "parse", "collect") && f.text(i-1) == "." && f.text(i+1) == "::" && callee.kind != declared {
		return p.converted(f, i)
	}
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
	if f.family == rust && f.is(i, "by_ref", "clone", "to_owned") && callee.kind == absent && receiver.kind == instance ||
		f.family == rust && callee.kind != unknown && receiver.kind == declared && (f.text(i) == "default" || isUpper(f.text(i))) {
		return ref{kind: instance, decl: receiver.decl}
	}
	if f.family == rust && callee.kind == absent && receiver.kind == instance && readerMethods[f.text(i)] {
		return ref{kind: foreignValue}
	}
	if callee = p.held(callee); callee.kind != declared {
		return ref{}
	}
	d := callee.decl
	switch {
	case d.kind != function:
		return p.construct(callee)
	case receiver.decl.isType() && receiver.decl.name != "super" && d.returnsSelf():
		return ref{kind: instance, decl: receiver.decl}
	case callee.several && f.family != golang && f.family != rust:
		return p.overloadResult(d, len(f.items(open)), open > i+1)
	}
	return p.resultOf(d)
}

// returnsSelf reports whether a method's result has the type of its receiver.
func (d *decl) returnsSelf() bool {
	f := d.file
	if d.typ > 0 {
		sameAsSelf := f.family == python && f.text(d.params+1) == "self" && f.text(d.params+2) == ":" &&
			f.text(d.params+3) == f.text(d.typ) && f.text(d.typ+1) == ":"
		return sameAsSelf || f.is(f.pathEnd(d.typ), "this", "Self") || f.kind(d.typ) == quoted && strings.HasSuffix("."+f.unquote(d.typ), ".Self")
	}
	if d.owner == "" || f.family != python && f.family != script || d.body.to-d.body.from > 10*maxSteps {
		return false
	}
	found := false
	for i := d.body.from; i < d.body.to; i++ {
		if f.text(i) == "return" && f.scope(i) == d {
			if found = f.is(i+1, "self", "this") && f.expression(i+1).to == i+2; !found {
				break
			}
		}
	}
	return found
}

// overloadResult returns what a TypeScript function with several signatures gives for a number of arguments.
func (p *project) overloadResult(d *decl, arguments int, hasTypeArguments bool) ref {
	var options []ref
	for _, other := range d.file.decls[d.name] {
		isSignature := other.kind == function && other.parent == d.parent && other.visible == d.visible && other.body == span{}
		if d.file.family != script || !isSignature {
			continue
		}
		if least, most := other.arity(); arguments < least || arguments > most {
			continue
		}
		if options = append(options, p.typeAt(d.file, other.typ)); arguments == 0 && !hasTypeArguments {
			break // nothing can rule out the first that fits
		}
	}
	return oneOf(options)
}

func (p *project) resultOf(d *decl) ref {
	return p.memoize(d, func() ref {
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
	isWrapper := func(name string) bool {
		return !isProperty(name) && name != "staticmethod" && name != "classmethod" && name != "fixture"
	}
	if slices.ContainsFunc(d.decorators(), isWrapper) || f.is(d.at-2, "async") || f.is(d.at-1, "async") || f.text(d.value.from) == "async" {
		return ref{}
	}
	for i := d.body.from; i < d.body.to; i++ {
		switch {
		case f.text(i) == "yield":
			return ref{}
		case f.text(i) == "=>" && f.text(i+1) == "{" && f.parent(i) != f.parent(d.body.from):
			i = f.next(i+1) - 1 // the returns of a callback are its own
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
	if t.kind == foreign && !opaqueTypes[t.name] && !proxyClasses().MatchString(t.name) {
		return ref{kind: foreignValue, name: t.name}
	}
	if t.kind != declared {
		return ref{}
	}
	v := p.instanceOf(t.decl)
	v.exact = v.kind == instance && !v.decl.abstract
	return v
}
