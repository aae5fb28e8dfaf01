package search

import (
	"slices"
	"strings"
)

var (
	// wrappers are the library types that have the methods of what they hold.
	wrappers = words("Arc Box Cow Final Lazy LazyLock ManuallyDrop MutexGuard NonNullable Optional Pin Rc Readonly Ref RefMut " +
		"RwLockReadGuard RwLockWriteGuard ClassVar")
	// containers hold values of their first type argument.
	containers = words("Array BTreeSet HashSet Iterable Iterator List Option Promise ReadonlyArray Result Sequence Set Vec VecDeque list set")
	// opaqueTypes say nothing about a value's class.
	opaqueTypes = words("Annotated Any Callable Concatenate Type TypeVar NewType Union Object Proxy object super type Default From Into")

	// What a library's method returns: what its receiver holds, the same as its receiver, or a value of the library's.
	itemMethods    = words("expect unwrap unwrap_or unwrap_or_default unwrap_or_else")
	sameMethods    = words("as_mut as_ref clone iter iter_mut into_iter map_err ok ok_or ok_or_else take")
	libraryMethods = words("as_bytes as_str bytes chars collect_vec concat copy decode display encode entries enumerate filter format items " +
		"join keys len lines lower lstrip map replace rstrip slice split splitlines strip substring toLowerCase toString toUpperCase " +
		"to_string to_vec trim upper values")
	// libraryFunctions are the builtins and the modules whose calls never return an object of the project.
	libraryFunctions = words("bytearray bytes dict float frozenset int len list open range repr set sorted str tuple vars " +
		"collections datetime hashlib io logging os pathlib re struct subprocess tempfile threading time")
	genericGoPackages = words("cmp iter maps slices sync")
)

// value returns what the expression that ends at i stands for, following variables to their types.
func (p *project) value(f *file, i int) ref {
	return p.deeper(func() ref {
		open, operand := f.mate(i), f.operand(i)
		switch text := f.text(i); {
		case f.kind(i) == quoted || f.kind(i) == number && !f.qualified(i):
			return ref{kind: foreignValue}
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
	if v.item == nil {
		return ref{}
	}
	return *v.item
}

// held returns the value of a variable or a property. Anything else stands for itself.
func (p *project) held(v ref) ref {
	if v.kind == foreign && v.via != nil && v.via.kind == foreignValue {
		if v.via.file != nil && v.via.file.family == golang && v.via.item == nil {
			return *v.via
		}
		return ref{} // a library's object may hold one of the project's
	}
	if v.kind != declared {
		return v
	}
	d := v.decl
	if d.kind == function && (d.file.text(d.at-1) == "get" || slices.ContainsFunc(d.decorators(), isProperty)) {
		return p.typeAt(d.file, d.typ)
	}
	if d.kind != variable {
		return v
	}
	return p.remembered(d, func() ref { return p.variable(d) })
}

func isProperty(decorator string) bool { return strings.HasSuffix(decorator, "property") }

// variable returns the declared type of d, or else what all its assignments agree on.
func (p *project) variable(d *decl) ref {
	f, agreed := d.file, ref{}
	var assignments []*decl
	for _, other := range f.decls[d.name] {
		if other == d || other.kind == variable && other.member == d.member && (d.member && other.parent == d.parent || !d.member && other.visible == d.visible) {
			if other.typ > 0 {
				return p.typeAt(f, other.typ)
			}
			assignments = append(assignments, other)
		}
	}
	if f.isReassigned(d) {
		return ref{}
	}
	for _, a := range assignments {
		if a.isEmpty() && len(assignments) > 1 {
			continue
		}
		v := p.spanValue(f, a.value)
		if a.element {
			v = itemOf(v)
		}
		// A class attribute in Python may be a descriptor, whose value is of another type.
		isDescriptor := f.family == python && a.member && !f.qualified(a.at) && v.kind != foreignValue
		if !v.isKnown() || isDescriptor || agreed.kind != unknown && !v.sameAs(agreed) {
			return ref{}
		}
		agreed = v
	}
	agreed.exact = agreed.exact && !d.member
	return agreed
}

// isEmpty reports whether d is a variable that is set to nothing.
func (d *decl) isEmpty() bool {
	return d.kind == variable && d.value.to == d.value.from+1 && d.file.is(d.value.from, "None", "null", "undefined")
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

// foreignResult returns what a library's function gives, as far as conventions tell.
func (p *project) foreignResult(f *file, callee ref, argument span) ref {
	var of ref
	if callee.via != nil {
		of = *callee.via
	}
	switch {
	case f.family == golang:
		if callee.via == nil || of.item != nil || genericGoPackages[of.name] || strings.Contains(of.name, ".") && !strings.HasPrefix(callee.name, "New") {
			return ref{}
		}
		return ref{kind: foreignValue, file: f}
	case of.kind == foreignValue && itemMethods[callee.name]:
		return itemOf(of)
	case of.kind == foreignValue && sameMethods[callee.name]:
		return of
	case of.kind == foreignValue:
		if libraryMethods[callee.name] {
			return ref{kind: foreignValue}
		}
	case f.family == rust && wrappers[of.name]:
		if callee.name == "new" || callee.name == "clone" {
			return p.spanValue(f, argument)
		}
	case f.family == rust && isUpper(of.name):
		if strings.HasPrefix(callee.name, "new") || strings.HasPrefix(callee.name, "with_") || callee.name == "from" {
			return p.construct(of)
		}
	case isUpper(callee.name):
		return p.construct(callee)
	case f.family == python && (libraryFunctions[callee.name] && callee.via == nil || libraryFunctions[of.name]):
		return ref{kind: foreignValue}
	}
	return ref{}
}
