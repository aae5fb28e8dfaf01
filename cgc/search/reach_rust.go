package search

import (
	"path"
	"slices"
	"strings"
)

// isPrivateTo reports whether a Rust item cannot be named in another file, f.
func (d *decl) isPrivateTo(f *file) bool {
	own, dir := d.file, path.Dir(d.file.path)
	isProgram := slices.Contains([]string{"examples", "benches"}, path.Base(dir))
	if name := path.Base(own.path); !isProgram && name != "mod.rs" && name != "lib.rs" && name != "main.rs" {
		dir = strings.TrimSuffix(own.path, ".rs")
	}
	return (isProgram || !own.is(d.visibility(), "pub", ")")) && !strings.HasPrefix(f.path, strings.TrimPrefix(dir+"/", "./"))
}

// visibility returns the token at which an item's pub or pub(…) ends, if it has one.
func (d *decl) visibility() int {
	head := d.at - 2
	for d.file.is(head, "const", "async", "unsafe", "extern") || d.file.kind(head) == quoted {
		head--
	}
	return head
}

// isOfHiddenType reports whether d is a method of a type of which f can hold no value.
func (r *Result) isOfHiddenType(d *decl, f *file) bool {
	t := r.ownerOf(d)
	if t == nil || t.abstract || t.file == f || d.file == f || t.file.family != rust {
		return false
	}
	if t.file.text(t.visibility()) == ")" {
		// A test or an example is another crate, unless it takes in the library's files.
		return r.isCargoTarget(f) && strings.Contains("/"+t.file.path, "/src/") &&
			!strings.Contains(f.src, "#[path") && !strings.Contains(f.src, "include!")
	}
	return t.isPrivateTo(f)
}

// hasOnlyTraits reports whether the variable or the field of self at i is of a generic type, or is a trait object.
// Such a value has the methods of its traits, and none that a type declares for itself.
func (r *Result) hasOnlyTraits(f *file, i int) bool {
	if f.kind(i) != word || f.qualified(i) && f.text(i-2) != "self" {
		return false
	}
	v := r.name(f, i, false)
	if v.kind != declared || v.decl.kind != variable || v.decl.typ == 0 || strings.Contains(f.src, "Deref") {
		return false
	}
	g, typ := v.decl.file, v.decl.file.skipTypePrefix(v.decl.typ)
	if g.is(typ-1, "dyn", "impl") {
		return true
	}
	// The impl at hand may have put a type in the place of the field's parameter, so f must have one of that name too.
	isParam := func(d *decl) bool { return d.kind == alias && d.unsure }
	return g.text(typ+1) != "::" && slices.ContainsFunc(g.visible(typ, true), isParam) &&
		slices.ContainsFunc(f.decls[g.text(typ)], func(d *decl) bool { return isParam(d) && f.sees(i, d) })
}

// isCargoTarget reports whether f is the root of a test, an example or a benchmark.
func (p *project) isCargoTarget(f *file) bool {
	dir := path.Dir(f.path)
	return slices.Contains([]string{"tests", "examples", "benches"}, path.Base(dir)) &&
		slices.Contains(p.manifests, path.Join(dir, "../Cargo.toml"))
}

// pathAttribute returns the file that #[path = "…"] gives a mod item, if any.
func (d *decl) pathAttribute() string {
	f, end := d.file, d.at-2
	for f.is(end, "pub", ")") {
		end = f.previous(end)
	}
	for ; f.text(end) == "]" && f.mate(end) > 0; end = f.mate(end) - 2 {
		if open := f.mate(end); f.text(open+1) == "path" && f.text(open+2) == "=" {
			return f.unquote(open + 3)
		}
	}
	return ""
}

// mayReceive reports whether a call such as Display::fmt(value, f) may run d, to judge by its first argument.
func (r *Result) mayReceive(d *decl, o Occurrence) bool {
	f, owner := o.file, r.ownerOf(d)
	arguments := f.items(f.arguments(o.token))
	if f.text(o.token-1) != "::" || len(arguments) == 0 || owner == nil || owner.abstract || !d.takesSelf() {
		return true
	}
	v := r.spanValue(f, arguments[0])
	if v.kind == instance {
		return v.decl == owner || v.decl.abstract
	}
	return v.kind != foreignValue
}

// NeedsImport reports whether d implements a Rust trait of the project that the file of an occurrence never names.
// A call from there can reach d only through a trait object or a bound that is written elsewhere.
func (r *Result) NeedsImport(o Occurrence, d Definition) bool {
	f, method := o.file, r.locate(d)
	if f == nil || f.family != rust || method == nil || method.file.family != rust || !method.member || method.parent == nil {
		return false
	}
	trait := method.parent
	if trait.kind == extension && len(trait.bases) > 0 {
		trait = r.typeAt(method.file, trait.bases[0]).decl
	}
	return trait != nil && trait.abstract && len(f.decls[trait.name]) == 0 && len(f.globs) == 0
}
