package search

import (
	"bytes"
	"slices"
	"strings"

	"agent-hud/internal/lazy"
)

// severalBases matches what follows the keyword in a Python class with more than one base.
var severalBases = lazy.Regexp(`^\w+(?:\[.*\])?\([^:]*,`)

// superOf returns a stand-in for t that has only the inherited members.
func (p *project) superOf(t *decl) ref {
	if t == nil {
		return ref{}
	}
	return ref{kind: instance, decl: &decl{file: t.file, at: t.at, kind: class, name: "super", bases: t.bases}, exact: true}
}

// pythonSuper returns what super() or super(C, self) at i gives. The latter starts to look after C.
func (p *project) pythonSuper(f *file, i int, first span) ref {
	t := f.enclosing(i, (*decl).isType)
	if t == nil || first.to == first.from {
		return p.superOf(t)
	}
	// If a class on the way to C has several bases, any of them may come after C.
	after := p.value(f, first.to-1).decl
	for _, a := range p.ancestors(t) {
		if a == after {
			return p.superOf(a)
		} else if len(a.bases) > 1 {
			break
		}
	}
	return ref{}
}

// superMayReach reports whether super, whose own bases lack a member, may find it in owner.
// That takes a Python class that inherits from both.
func (p *project) superMayReach(super, owner *decl) bool {
	t := super.file.declAt[super.at]
	if t == nil || t.file.family != python || owner == nil || p.derives(owner, t) {
		return false
	}
	isMixedIn := false
	for _, subclass := range p.multiBaseClasses() {
		if p.derives(subclass, t) {
			if isMixedIn = true; p.mayDerive(subclass, owner) {
				return true
			}
		}
	}
	return !isMixedIn && strings.Contains(t.name, "Mixin") // It is mixed in somewhere that cannot be seen.
}

// multiBaseClasses returns the Python classes that have several bases.
func (p *project) multiBaseClasses() []*decl {
	if p.multiBase != nil {
		return p.multiBase
	}
	p.multiBase = []*decl{}
	var buffer bytes.Buffer
	for _, name := range p.paths {
		if languageOf(name).family != python {
			continue
		}
		text, _ := p.read(name, &buffer) // The search has listed an unreadable file as skipped.
		if !slices.ContainsFunc(bytes.Split(text, []byte("class "))[1:], severalBases().Match) || p.file(name) == nil {
			continue
		}
		for _, decls := range p.file(name).decls {
			for _, d := range decls {
				if d.kind == class && len(d.bases) > 1 {
					p.multiBase = append(p.multiBase, d)
				}
			}
		}
	}
	return p.multiBase
}
