package search

import (
	"path"
	"slices"
)

// recordMembers records the members with a wanted name, since Rust may declare a type's methods in any file.
func (p *project) recordMembers(f *file, wanted set) {
	for name, decls := range f.decls {
		for _, d := range decls {
			if d.member && wanted[name] {
				p.members[name] = append(p.members[name], d)
			}
		}
	}
}

// typeMember looks for a member in a type and then in what it inherits from.
func (p *project) typeMember(of ref, name string, fits func(*decl) bool) ref {
	return p.bounded(func() ref {
		v := p.choose(slices.DeleteFunc(p.ownMembers(of.decl, name), func(d *decl) bool { return !fits(d) }))
		if v.kind == absent {
			v = p.inherited(of.decl, name, fits)
		}
		if v.kind != foreign {
			v.via = &of
		}
		return v
	})
}

func (p *project) inherited(t *decl, name string, fits func(*decl) bool) ref {
	var found []ref
	rest, afterForeign := ref{kind: absent}, false
	for _, base := range p.basesOf(t) {
		v := ref{}
		switch {
		case base.kind == instance:
			v = p.typeMember(base, name, fits)
		case base.kind == foreignValue && t.file.family == golang:
			v = p.member(base, name, false)
		case base.kind == foreignValue:
			afterForeign = afterForeign || isForeignBase(base)
			continue
		}
		switch {
		case v.kind == declared && t.file.family == python && len(found) == 0 && (rest.kind != absent || afterForeign):
			return ref{} // an earlier base, which cannot be read, may have it too
		case v.kind == declared:
			found = append(found, v)
		case v.kind != absent && rest.kind != unknown:
			rest = v
		}
	}
	if len(found) == 0 {
		return rest
	}
	// Where two bases share an ancestor, the member that overrides the other's wins.
	best := found[0]
	for _, v := range found[1:] {
		if owner := p.ownerOf(v.decl); v.decl != best.decl && p.derives(owner, p.ownerOf(best.decl)) {
			best = v
		}
	}
	return best
}

func (p *project) ownMembers(t *decl, name string) []*decl {
	candidates := t.file.decls[name]
	if t.file.family == golang && t.isGlobal() {
		candidates = p.goDecls(path.Dir(t.file.path))[name]
	} else if all, wanted := p.members[name]; wanted && t.file.family == rust {
		candidates = all
	}
	var own []*decl
	for _, d := range candidates {
		if d.member && d.owner == t.name && d.file.family == t.file.family && p.ownerOf(d) == t {
			own = append(own, d)
		}
	}
	// In Rust, a type's own method hides that of a trait.
	if slices.ContainsFunc(own, (*decl).isInherent) {
		return slices.DeleteFunc(own, func(d *decl) bool { return d.kind == function && !d.isInherent() })
	}
	return own
}

func (d *decl) isInherent() bool {
	return d.kind == function && d.member && d.parent != nil && d.parent.kind == extension && len(d.parent.bases) == 0
}

// satisfies reports whether a type can have every member that an interface requires.
func (p *project) satisfies(t, required *decl) bool {
	if t == nil || p.hasForeignBase(t) {
		return true
	}
	for _, part := range p.ancestors(required) {
		for i, f := part.body.from+1, part.file; i < part.body.to; i = f.next(i) {
			d := f.declAt[i]
			if d != nil && d.member && f.text(i+1) != "?" && p.member(ref{kind: instance, decl: t}, d.name, false).kind == absent {
				return false
			}
		}
	}
	return true
}

// hasForeignBase reports whether t inherits members from a library's type.
func (p *project) hasForeignBase(t *decl) bool {
	return slices.ContainsFunc(p.ancestors(t), func(a *decl) bool { return slices.ContainsFunc(p.basesOf(a), isForeignBase) })
}

func isForeignBase(base ref) bool {
	return base.kind == foreignValue && base.name != "Generic" && base.name != "ABC" && base.name != "Protocol"
}

// ownerOf returns the type of which d is a member, or nil if that is not a type of the project.
func (p *project) ownerOf(d *decl) *decl {
	var v ref
	switch {
	case d.parent.isType():
		v = p.instanceOf(d.parent)
	case d.file.family == golang && d.owner != "":
		v = p.goMember(path.Dir(d.file.path), d.owner, func(f *file) bool { return f.pkg == d.file.pkg })
	}
	return v.decl
}

// basesOf returns the types whose members t has too. For Rust these are the traits that its file implements
// for it, and the target of Deref.
func (p *project) basesOf(t *decl) []ref {
	all, known := p.bases[t]
	if known {
		return all
	}
	for _, i := range t.bases {
		all = append(all, p.typeAt(t.file, i))
	}
	for _, impl := range t.file.decls[t.name] {
		if impl.kind != extension || len(impl.bases) == 0 {
			continue
		}
		trait := p.typeAt(t.file, impl.bases[0])
		if !trait.isKnown() && p.name(t.file, t.file.pathEnd(impl.bases[0]), true).kind == foreign {
			trait = ref{kind: foreignValue} // such as From<T>, which declares nothing of the project's
		}
		all = append(all, trait)
	}
	for _, target := range t.file.decls["Target"] {
		if target.owner == t.name && target.kind == alias {
			all = append(all, p.instanceOf(target))
		}
	}
	if !slices.ContainsFunc(all, func(base ref) bool { return !base.isKnown() }) || p.depth == 0 {
		p.bases[t] = all // otherwise a cycle or the depth may have cut the search short
	}
	return all
}

// ancestors returns t and the types of the project that it inherits from.
func (p *project) ancestors(t *decl) []*decl {
	all := []*decl{t}
	for n := 0; n < len(all) && n < maxDepth; n++ {
		for _, base := range p.basesOf(all[n]) {
			if base.kind == instance && !slices.Contains(all, base.decl) {
				all = append(all, base.decl)
			}
		}
	}
	return all
}

// derives reports whether t is base or inherits from it.
func (p *project) derives(t, base *decl) bool {
	return t != nil && slices.Contains(p.ancestors(t), base)
}

// mayDerive also allows for a base that could not be resolved.
func (p *project) mayDerive(t, base *decl) bool {
	isUnresolved := func(b ref) bool { return !b.isKnown() }
	return t != nil && slices.ContainsFunc(p.ancestors(t), func(a *decl) bool { return a == base || slices.ContainsFunc(p.basesOf(a), isUnresolved) })
}
