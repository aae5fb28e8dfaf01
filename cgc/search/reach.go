package search

import (
	"path"
	"slices"
	"strings"
)

// canReach reports whether an occurrence, which was resolved no further than got, has a form that can name want.
func (r *Result) canReach(got ref, o Occurrence, want *decl) bool {
	f, i := o.file, o.token
	switch {
	case got.kind == declared && (!got.decl.member || want.member):
		return true
	case want.isHiddenFrom(f), f.family == rust && r.isOfHiddenType(want, f):
		return false
	case f.family == rust && want.isInherent() && f.text(i-1) == "." && r.hasOnlyTraits(f, i-2):
		return r.ownerOf(want) == nil || r.ownerOf(want).abstract
	case o.Shape != Call:
		return true
	case !f.qualified(i) && want.member:
		return got.kind == someModule && want.owner == "" // a property of what a module exports
	case !f.qualified(i):
		return want.isGlobal()
	case want.member:
		return true
	case f.text(i-1) == "::" || got.kind == someModule:
		return want.isGlobal()
	case f.family == golang:
		return f.text(i-2) == want.file.pkg && len(f.visible(i-2, false)) == 0
	case f.family == rust:
		return false
	}
	// In Python and JavaScript a module is a value, and any object can be given a function.
	inNamespace := want.parent == nil && !want.isGlobal() || want.parent.isNamespace() && f.text(i-2) == want.parent.name
	return want.kind == class || inNamespace || got.kind == absent && got.via == nil ||
		f.text(i-2) == moduleName(want.file.path) || r.isStored(want.name)
}

// isHiddenFrom reports whether the language keeps d private from a file.
func (d *decl) isHiddenFrom(f *file) bool {
	own, dir := d.file, path.Dir(d.file.path)
	switch {
	case own == f:
		return false
	case own.family == golang:
		return dir != path.Dir(f.path) && (d.name[0] < 0x80 && !isUpper(d.name) || strings.HasSuffix(own.path, "_test.go") && !d.member)
	case own.family == script:
		return d.name[0] == '#' || own.is(d.at-1, "private") || own.is(d.at-2, "private")
	case own.family != rust || !d.isInherent():
		return false
	}
	return d.isPrivateTo(f)
}

// isStored reports whether something of this name is made a property under the same name, as in { f } or self.f = f.
func (r *Result) isStored(name string) bool {
	stored, known := r.stored[name]
	if !known {
		stored = slices.ContainsFunc(r.found[name], func(o Occurrence) bool {
			f, i := o.file, o.token
			isShorthand := f.family == script && f.text(f.parent(i)) == "{" && f.is(i-1, "{", ",") && f.is(i+1, "}", ",")
			return o.Shape == Use && (isShorthand || f.is(i+1, "=", ":") && f.find(i+2, name, ",", ";") < f.expression(i+2).to ||
				f.text(i+1) == "=" && f.text(i+2) == "staticmethod")
		})
		r.stored[name] = stored
	}
	return stored
}
