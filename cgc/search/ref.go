package search

import "slices"

type refKind uint8

const (
	unknown      refKind = iota
	absent               // the place that was searched has no such name
	declared             // a declaration in the project
	instance             // a value of a type that the project declares
	module               // a module of the project
	someModule           // a module that could not be found, or something in it
	foreign              // something that the language or a library declares
	foreignValue         // a value of such a type
	object               // a JavaScript object literal
	either               // one of several options
)

// A ref is what a name or an expression stands for.
type ref struct {
	kind  refKind
	decl  *decl  // for a module, its mod item if it has no file to itself
	file  *file  // of a module
	dir   string // of a Go or Python package
	name  string // of something foreign
	tuple int    // the bracket, in file, of a tuple's type or an object literal
	item  *ref   // what a container holds
	entry *ref   // what a dictionary gives for a key
	key   *ref   // the first of a pair from a Rust map, whose second is entry
	via   *ref   // the receiver through which a member was reached

	options []ref // or the parts of a Rust tuple

	several bool // decl is one of several that have its name and owner
	plain   bool // a library's value that holds nothing of the project's
	exact   bool // the value is of this very type, and no subtype
}

func (v ref) isKnown() bool { return v.kind != unknown && v.kind != absent }

func (v ref) sameAs(w ref) bool {
	if v.kind == foreign || v.kind == foreignValue {
		return v.kind == w.kind && v.item == nil && w.item == nil && v.entry == nil && w.entry == nil
	}
	return v.kind == w.kind && v.kind != either && v.decl == w.decl && v.file == w.file && v.dir == w.dir && v.tuple == w.tuple
}

// oneOf returns what may be any of the options.
func oneOf(options []ref) ref {
	const maxOptions = 8
	var all []ref
	for _, v := range options {
		switch n := slices.IndexFunc(all, v.sameAs); {
		case v.kind == either:
			all = append(all, v.options...)
		case !v.isKnown():
			return ref{}
		case n < 0:
			all = append(all, v)
		default:
			all[n].exact = all[n].exact && v.exact
		}
	}
	switch {
	case len(all) == 1:
		return all[0]
	case len(all) == 0 || len(all) > maxOptions:
		return ref{}
	}
	return ref{kind: either, options: all}
}
