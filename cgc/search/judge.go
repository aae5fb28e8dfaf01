package search

import (
	"path"
	"slices"
	"strings"

	"agent-hud/internal/lazy"
)

// bindings marks Go or Rust source that other languages can call.
var bindings = lazy.Regexp(`pyo3|pyfunction|pymethods|wasm_bindgen|napi|no_mangle|//export `)

// Judge says whether an occurrence that this search found refers to a definition. A call through a base class,
// an interface or a trait may be a call of each method that overrides or implements it.
func (r *Result) Judge(o Occurrence, d Definition) Verdict {
	if o.Name != d.Name {
		return Other
	}
	f, i, want := o.file, o.token, r.locate(d)
	switch {
	case f == nil || want == nil || f.kind(i) != word:
		return Maybe
	case f.family != want.file.family:
		return acrossLanguages(f, want.file)
	case o.Shape == Define && f.declAt[i] == want:
		return Is
	case o.Shape == Define:
		return Other
	case f.family == otherFamily:
		return Maybe
	case f.isMacroCall(i) || want.kind == macro:
		return r.judgeMacro(o, want)
	}
	got := r.resolve(f, i)
	if verdict := r.compare(got, o, want); verdict != Maybe {
		return verdict
	}
	if !r.canReach(got, o, want) || !want.accepts(f, i) {
		return Other
	}
	return Maybe
}

// HasUnknownReceiver reports whether an occurrence is a member of a value whose type is declared somewhere, but was not found.
// In Python and JavaScript most values declare none, so that says nothing.
func (r *Result) HasUnknownReceiver(o Occurrence) bool {
	f := o.file
	isTyped := f != nil && (f.family == rust || f.family == golang || f.isTypeScript())
	return isTyped && f.is(o.token-1, ".", "?.") && r.resolve(f, o.token).kind == unknown
}

// Competes reports whether a call on a value of unknown type is as likely to mean the rival as to mean d.
// An override does not compete with its base, nor a function with a method.
func (r *Result) Competes(rival, d Definition) bool {
	a, b := r.locate(rival), r.locate(d)
	if a == nil || b == nil || a == b {
		return false
	}
	return !b.member || a.member && !r.derives(r.ownerOf(a), r.ownerOf(b))
}

// IsMember reports whether a definition is reached through a value or a type, as a method is.
func (r *Result) IsMember(d Definition) bool {
	found := r.locate(d)
	return found != nil && found.member
}

// locate returns the declaration of d: the one of its name and owner that is nearest to its line.
func (r *Result) locate(d Definition) *decl {
	best, known := r.located[d]
	if known || r.file(d.Path) == nil {
		return best
	}
	f := r.file(d.Path)
	away := func(c *decl) int { return max(f.line(c.at)-d.Line, d.Line-f.line(c.at)) }
	for _, c := range slices.Concat(f.decls[d.Name], f.decls["#"+d.Name]) {
		fits := c.owner == d.Owner || d.Owner == "" && d.Line > 0
		if c.isDefinition() && fits && (best == nil || away(c) < away(best)) {
			best = c
		}
	}
	r.located[d] = best
	return best
}

func acrossLanguages(caller, callee *file) Verdict {
	if callee.family == otherFamily && caller.family != script || caller.family == otherFamily && callee.family == script {
		return Maybe // a C extension, or a script in a template
	}
	if (callee.family == golang || callee.family == rust) && bindings().MatchString(callee.src) {
		return Maybe
	}
	return Other
}

func (r *Result) judgeMacro(o Occurrence, want *decl) Verdict {
	switch {
	case want.kind != macro && strings.Contains(want.file.src, "#[proc_macro"), o.Shape == Import:
		return Maybe
	case want.kind != macro || !o.file.isMacroCall(o.token):
		return Other
	}
	var last *decl
	for _, d := range o.file.decls[o.Name] {
		if d.kind == macro && d.at < o.token && o.file.block(d.at).holds(o.token) {
			last = d
		}
	}
	switch {
	case last == want:
		return Is
	case last == nil && want.leavesBlock():
		return Maybe
	}
	return Other
}

// leavesBlock reports whether a Rust macro may be used outside the braces that hold it.
func (d *decl) leavesBlock() bool {
	f := d.file
	return f.parent(d.at) == 0 || strings.Contains(f.src, "macro_export") || strings.Contains(f.src, "macro_use") ||
		slices.ContainsFunc(f.decls[d.name], func(other *decl) bool { return other.kind == imported })
}

func (r *Result) resolve(f *file, i int) ref {
	v, known := r.resolved[place{f, i}]
	if known {
		return v
	}
	if d := f.declAt[i]; d != nil && d.kind == imported {
		v = r.follow(d)
	} else if !f.inImport(i) || f.family == rust {
		if v = r.name(f, i, false); !v.isKnown() && !f.qualified(i) {
			v = r.name(f, i, true)
		}
	}
	r.resolved[place{f, i}] = v
	return v
}

// compare judges by what the occurrence was resolved to.
func (r *Result) compare(got ref, o Occurrence, want *decl) Verdict {
	switch got.kind {
	case declared:
		return r.compareDecls(got, o, want)
	case foreign, absent:
		if want.file.family == rust && r.mayBeCalledThrough(want, got) && r.mayReceive(want, o) || got.kind == absent && !r.absenceRulesOut(got, want) {
			return Maybe
		}
		return Other
	case either:
		verdict := r.compare(got.options[0], o, want)
		if !slices.ContainsFunc(got.options[1:], func(option ref) bool { return r.compare(option, o, want) != verdict }) {
			return verdict
		}
	case module:
		if o.Shape != Import {
			return Other
		}
	case unknown, instance, object, someModule, foreignValue:
	}
	return Maybe
}

// absenceRulesOut reports whether a member that a type was found not to have cannot be want.
func (r *Result) absenceRulesOut(got ref, want *decl) bool {
	if got.via == nil || got.via.decl == nil {
		return false
	}
	t := got.via.decl
	switch family := want.file.family; {
	case family != python && family != script:
		return !t.abstract
	case want.member && r.ownerOf(want) == nil, r.member(*got.via, "__getattr__", false).kind == declared:
		return false // it may have been added from outside
	case t.name == "super":
		return (family == python || len(t.bases) > 0) && !r.superMayReach(t, r.ownerOf(want))
	}
	// The value may be of a subclass, and a class that is only mixed in may get the member from any other.
	return got.via.exact && want.member || r.hasForeignBase(t) && !r.mayDerive(r.ownerOf(want), t) && want.owner != ""
}

// mayBeCalledThrough reports whether a Rust method may be called through a type or trait that does not declare it.
func (r *Result) mayBeCalledThrough(d *decl, got ref) bool {
	if owner := r.ownerOf(d); !d.member || owner == nil || owner.abstract {
		return d.member
	}
	impl := d.parent
	return len(impl.bases) > 0 && got.via != nil && got.via.kind == foreign && d.file.text(d.file.pathEnd(impl.bases[0])) == got.via.name
}

func (r *Result) compareDecls(got ref, o Occurrence, want *decl) Verdict {
	d := got.decl
	isRedeclaration := d.name == want.name && d.owner == want.owner && d.member == want.member &&
		(d.file == want.file && (d.parent == want.parent && (d.member || d.visible == want.visible) || d.member && r.ownerOf(d) == r.ownerOf(want)) ||
			d.file.family == golang && path.Dir(d.file.path) == path.Dir(want.file.path) && d.file.pkg == want.file.pkg && d.parent == want.parent)
	switch {
	case got.via != nil && got.via.kind == object && d.kind == function && d != want:
		return Other
	case isRedeclaration && got.several && (d.file.family == golang || d.file.family == rust):
		return Maybe // build conditions or argument types choose
	case isRedeclaration || d == want:
		return Is
	case d.kind == variable && (!d.parent.isType() || !d.parent.abstract || want.owner == ""):
		return r.compareVariable(got, o, want)
	case d.member && want.member && r.mayOverride(want, got):
		return Maybe
	case path.Ext(d.file.path) == ".pyi" || strings.HasSuffix(d.file.path, ".d.ts"):
		return Maybe // it only describes a definition elsewhere
	}
	return Other
}

// compareVariable judges a variable that has the name of a definition, and may have been given it.
func (r *Result) compareVariable(got ref, o Occurrence, want *decl) Verdict {
	d := got.decl
	if v := r.held(got); v.kind == declared && v.decl == want {
		return Is
	} else if v.kind == foreign || v.kind == declared && v.decl.kind != variable && !v.decl.member {
		return Other
	}
	isGiven := d.unsure || d.member && d.file.family != golang && d.file.family != rust
	for i := d.value.from; i < d.value.to; i++ {
		isGiven = isGiven || d.file.text(i) == d.name && d.file.arguments(i) == 0
	}
	// pytest passes a fixture to the parameter of its name.
	if isGiven || d.file.family == python && slices.Contains(want.decorators(), "fixture") && o.Shape != Define {
		return Maybe
	}
	return Other
}

// mayOverride reports whether a call that was resolved to one method can run another.
func (r *Result) mayOverride(method *decl, got ref) bool {
	if got.via == nil || got.via.exact || got.via.kind == declared && !got.via.decl.abstract {
		return false
	}
	declaring, owner := r.ownerOf(got.decl), r.ownerOf(method)
	switch family := method.file.family; {
	case declaring == nil:
		return true
	case family == rust && method.parent != nil:
		return declaring.abstract && got.via.decl.abstract && len(method.parent.bases) > 0
	case declaring.abstract:
		return r.satisfies(owner, declaring) && r.satisfies(owner, got.via.decl)
	}
	return method.file.family != golang && r.mayDerive(owner, got.via.decl)
}
