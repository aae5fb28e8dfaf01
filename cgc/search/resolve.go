package search

import (
	"path"
	"slices"
	"strings"
)

// maxDepth bounds how many names one resolution follows, one through another.
const maxDepth = 40

// bounded runs a step of a resolution, unless it has gone too deep.
func (p *project) bounded(step func() ref) ref {
	if p.depth++; p.depth == 1 {
		p.steps = 0
	}
	defer func() { p.depth-- }()
	if p.steps++; p.depth > maxDepth || p.steps > 2*maxSteps {
		return ref{}
	}
	return step()
}

// name resolves the name at i, with its qualifier. Types and values may share a name, and asType chooses.
func (p *project) name(f *file, i int, asType bool) ref {
	return p.bounded(func() ref {
		asType = asType || f.text(i+1) == "::" && f.arguments(i) == 0
		if before := f.rustPathBefore(i); f.family == rust && before > 0 && f.inImport(i) {
			return p.member(p.name(f, before, true), f.text(i), asType)
		}
		if !f.qualified(i) {
			return p.bareName(f, i, asType)
		}
		if f.text(i-1) == "::" && f.kind(f.operand(i)) == word {
			return p.member(p.name(f, f.operand(i), true), f.text(i), asType)
		}
		receiver := p.value(f, f.operand(i))
		if f.family == rust && receiver.kind == declared && receiver.decl.kind == function {
			receiver = ref{kind: foreignValue} // a function has only the methods of traits
		}
		if f.family == rust && receiver.kind == instance {
			return p.typeMember(receiver, f.text(i), func(d *decl) bool { return d.kind == function == (f.arguments(i) > 0) })
		}
		return p.member(receiver, f.text(i), asType)
	})
}

func (p *project) bareName(f *file, i int, asType bool) ref {
	name := f.text(i)
	if v := p.selfName(f, i); v.kind != absent {
		return v
	}
	if v := p.choose(f.visible(i, asType)); v.kind != absent {
		return v
	}
	if f.family == golang {
		if v := p.goMember(path.Dir(f.path), name, func(other *file) bool { return other.pkg == f.pkg }); v.kind != absent {
			return v
		}
	}
	isPathRoot := f.family == rust && !isUpper(name) && !f.builtins[name] && (f.text(i+1) == "::" || f.inImport(i))
	v := p.fromGlobs(f, name, asType, func(glob *decl) bool { return f.sees(i, glob) && (!isPathRoot || !f.inImport(i)) })
	switch {
	case v.isKnown() && v.kind != someModule:
		return v
	case isPathRoot:
		return p.rustExternal(name)
	case f.builtins[name] && (v.kind == absent || f.family == rust):
		return ref{kind: foreign, name: name}
	}
	return ref{}
}

// selfName resolves the words with which code names its own object, type or module.
func (p *project) selfName(f *file, i int) ref {
	switch name := f.text(i); {
	case f.family == python && (name == "self" || name == "cls"):
		method := f.enclosing(i, func(d *decl) bool { return d.member && d.kind == function })
		if method != nil && f.text(method.params+1) == name {
			return ref{kind: instance, decl: method.parent}
		}
	case f.family == script && (name == "this" || name == "super"):
		return p.scriptThis(f, i)
	case f.family != rust:
	case name == "crate":
		return p.rustCrate(f)
	case name == "super":
		return p.rustParent(ref{kind: module, file: f, decl: f.enclosing(i, (*decl).isNamespace)})
	case name == "self" && f.text(i+1) == "::":
		return ref{kind: module, file: f, decl: f.enclosing(i, (*decl).isNamespace)}
	case name == "self" || name == "Self":
		v := p.instanceOf(f.enclosing(i, (*decl).isType))
		if name == "Self" && v.kind == instance {
			v.kind = declared
		}
		return v
	}
	return ref{kind: absent}
}

func (p *project) scriptThis(f *file, i int) ref {
	d := f.enclosing(i, func(d *decl) bool { return !d.arrow })
	if d != nil && d.kind == function && f.text(d.params+1) == "this" {
		return p.typeAt(f, d.params+3)
	}
	if d != nil && d.owner != "" {
		d = d.parent
	}
	switch {
	case !d.isType():
		return ref{}
	case f.text(i) == "super":
		return p.superOf(d)
	}
	return ref{kind: instance, decl: d}
}

func (f *file) sees(i int, d *decl) bool {
	switch {
	case !d.visible.holds(i):
		return false
	case f.family == python && d.member:
		return f.scope(i) == d.parent
	case f.family == rust:
		return f.enclosing(i, (*decl).isNamespace) == f.enclosing(d.at, (*decl).isNamespace) && (d.kind != imported || d.at != i)
	}
	return true
}

// fits reports whether d can be meant where a type or a module is wanted, or where a value is.
func (d *decl) fits(asType bool) bool {
	switch family := d.file.family; {
	case family != rust && family != script:
		return true
	case asType:
		return d.kind != variable && d.kind != function
	case family == script:
		return !d.abstract && d.kind != alias
	}
	return d.kind != namespace
}

// visible returns the declarations of the name at i in the nearest scope that has any.
func (f *file) visible(i int, asType bool) []*decl {
	var nearest []*decl
	for _, d := range f.decls[f.text(i)] {
		switch {
		case !f.sees(i, d) || !d.fits(asType):
		case len(nearest) == 0 || d.visible.from > nearest[0].visible.from:
			nearest = append(nearest[:0], d)
		case d.visible.from == nearest[0].visible.from:
			nearest = append(nearest, d)
		}
	}
	return nearest
}

// choose says what a name means that has these declarations in one scope.
func (p *project) choose(decls []*decl) ref {
	if len(decls) == 0 {
		return ref{kind: absent}
	}
	own := slices.IndexFunc(decls, func(d *decl) bool { return d.kind != variable && d.kind != imported })
	isImported := slices.ContainsFunc(decls, func(d *decl) bool { return d.kind == imported })
	if !isImported || own >= 0 && decls[0].file.family == rust {
		d := decls[max(own, 0)]
		if d.kind == namespace && d.file.family == script && len(decls) > 1 {
			return ref{} // TypeScript merges them
		} else if d.kind == namespace {
			return p.rustChild(d)
		}
		return ref{kind: declared, decl: d, several: len(decls) > 1}
	}
	var agreed ref
	for _, d := range decls {
		if d.isEmpty() {
			continue
		}
		v := p.follow(d)
		if d.kind != imported || agreed.kind != unknown && !v.sameAs(agreed) {
			return ref{kind: someModule}
		}
		agreed = v
	}
	return agreed
}

// follow returns what an import brings in.
func (p *project) follow(d *decl) ref {
	if d.kind != imported {
		return ref{}
	}
	return p.memoize(d, func() ref {
		f := d.file
		var v ref
		if f.family == rust {
			if v = p.name(f, d.pathEnd, d.name == ""); !v.isKnown() {
				v = p.name(f, d.pathEnd, true)
			}
		} else if from := p.importedModule(f, d.module); d.original == "" {
			v = from
		} else if v = p.member(from, d.original, false); !v.isKnown() {
			v = p.member(from, d.original, true)
		}
		if !v.isKnown() {
			return ref{kind: someModule}
		}
		return v
	})
}

// memoize works out what d stands for once. Meanwhile it stands for nothing, which ends a cycle.
func (p *project) memoize(d *decl, work func() ref) ref {
	if v, known := p.values[d]; known {
		return v
	}
	p.values[d] = ref{kind: absent}
	v := p.bounded(work)
	p.values[d] = v
	return v
}

func (p *project) member(of ref, name string, asType bool) ref {
	switch of.kind {
	case module:
		return p.bounded(func() ref { return p.moduleMember(of, name, asType) })
	case declared:
		if of.decl.kind == alias {
			return p.member(p.instanceOf(of.decl), name, asType)
		}
		if of.decl.kind == class {
			return p.typeMember(of, name, func(d *decl) bool { return d.file.family != rust || d.kind != variable || isUpper(name) })
		}
	case instance:
		return p.typeMember(of, name, func(*decl) bool { return true })
	case foreign, foreignValue:
		return ref{kind: foreign, name: name, via: &of}
	case object:
		return p.objectMember(of, name)
	case someModule:
		return of
	case either:
		members := ref{kind: either}
		for _, option := range of.options {
			members.options = append(members.options, p.member(option, name, asType))
		}
		return members
	case unknown, absent:
	}
	return ref{}
}

func (p *project) moduleMember(m ref, name string, asType bool) ref {
	f := m.file
	switch {
	case f == nil && len(p.goDecls(m.dir)) > 0:
		return p.goMember(m.dir, name, func(other *file) bool { return !strings.HasSuffix(other.pkg, "_test") })
	case f == nil:
		return p.pythonModuleAt(path.Join(m.dir, name))
	case f.family == rust && name == "super":
		return p.rustParent(m)
	}
	inModule := func(d *decl) bool { return d.parent == m.decl && (d.isGlobal() || d.exported || d.name == "") }
	var decls []*decl
	for _, d := range f.decls[name] {
		if isUnderWay := d.kind == imported && p.values[d].kind == absent; inModule(d) && d.fits(asType) && !isUnderWay {
			decls = append(decls, d)
		}
	}
	// An export under this name hides what the file itself calls so.
	if n := slices.IndexFunc(decls, func(d *decl) bool { return d.exported }); n >= 0 && f.family == script {
		decls = decls[n : n+1]
	}
	if len(decls) > 0 {
		return p.choose(decls)
	}
	if f.family == python {
		if sub := p.pythonModuleAt(path.Join(m.dir, name)); sub.kind == module {
			return sub
		}
	}
	return p.fromGlobs(f, name, asType, inModule)
}

// fromGlobs looks for a name in the modules of which f imports everything.
func (p *project) fromGlobs(f *file, name string, asType bool, applies func(*decl) bool) ref {
	result := ref{kind: absent}
	for _, glob := range slices.Backward(f.globs) {
		key := globSearch{glob, name}
		if !applies(glob) || slices.Contains(p.searching, key) {
			continue
		}
		p.searching = append(p.searching, key)
		v := p.member(p.follow(glob), name, asType)
		p.searching = p.searching[:len(p.searching)-1]
		if v.kind == declared || v.kind == module || v.kind == foreign && p.follow(glob).kind == module {
			return v
		}
		if v.kind != absent {
			result = ref{kind: someModule}
		}
	}
	return result
}

// globSearch is a search that is under way, which modules that import each other must not start again.
type globSearch struct {
	glob *decl
	name string
}

func (p *project) goMember(dir, name string, inPackage func(*file) bool) ref {
	var decls []*decl
	for _, d := range p.goDecls(dir)[name] {
		if !d.member && inPackage(d.file) {
			decls = append(decls, d)
		}
	}
	return p.choose(decls)
}
