package search

import (
	"path"
	"slices"
	"strings"
)

var (
	// copyingFunctions are the builtins that return the items of their argument in another container.
	copyingFunctions = words("frozenset list reversed set sorted tuple")
	// contextTypes are what a function that is made a context manager declares as its result.
	contextTypes = words("AsyncGenerator AsyncIterator Generator Iterator")
)

// pythonResult returns what a builtin, or a method of a dictionary, makes of the values that it is given.
func (p *project) pythonResult(f *file, callee ref, argument span) ref {
	of := callee.via
	switch {
	case f.family != python:
	case of == nil && copyingFunctions[callee.name]:
		return holding(itemOf(p.spanValue(f, argument)))
	case of == nil && callee.name == "enumerate":
		return holdingPairs(ref{kind: foreignValue}, itemOf(p.spanValue(f, argument)))
	case of == nil || of.entry == nil:
	case callee.name == "items":
		return holdingPairs(itemOf(*of), *of.entry)
	case callee.name == "setdefault":
		return *of.entry
	}
	return ref{}
}

func holdingPairs(first, second ref) ref {
	return holding(ref{kind: foreignValue, key: &first, entry: &second})
}

// unpacked returns what a name takes in "a, b = pair" or "for a, b in pairs".
func (p *project) unpacked(d *decl) ref {
	f, n := d.file, 0
	if f.parent(d.at) != f.parent(d.pattern.from) || f.text(d.pattern.from-1) == "*" || f.find(d.pattern.from, "*") < d.pattern.to {
		return ref{}
	}
	for i := d.pattern.from; i < d.at; i = f.next(i) {
		if f.text(i) == "," {
			n++
		}
	}
	whole := p.spanValue(f, d.whole)
	if f.text(d.pattern.from-1) == "for" {
		whole = itemOf(whole)
	}
	if whole.tuple > 0 || whole.key != nil {
		return p.tupleField(whole, n)
	}
	return itemOf(whole)
}

// entered returns what "with manager as name" gives to the name.
func (p *project) entered(d *decl) ref {
	f := d.file
	start := f.chainStart(d.at - 2)
	manager := p.spanValue(f, span{start, d.at - 1})
	switch {
	case manager.kind == foreignValue && manager.name == "":
		return manager // such as an open file
	case manager.kind == foreignValue && contextTypes[manager.name]:
		return itemOf(manager)
	case manager.kind != instance:
		return ref{}
	}
	for start > 1 && !f.breaks(start) && d.at-start < maxSteps {
		start--
	}
	name := "__enter__"
	if f.text(start) == "async" {
		name = "__aenter__"
	}
	switch method := p.member(manager, name, false); {
	case method.kind != declared || method.decl.kind != function:
		return ref{}
	case method.decl.returnsSelf():
		return manager
	default:
		return p.resultOf(method.decl)
	}
}

// fixtureValue returns the object that pytest passes to a parameter of a test or a fixture.
func (p *project) fixtureValue(d *decl) ref {
	f := d.file
	user := f.declAt[f.parent(d.at)-1]
	if user == nil || !strings.HasPrefix(user.name, "test") && !user.isFixture() || slices.Contains(user.decorators(), "parametrize") {
		return ref{}
	}
	fixture := f.fixtureFor(user, d.name)
	for dir := f.path; fixture == nil && dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if conftest := p.file(path.Join(dir, "conftest.py")); conftest != nil {
			fixture = conftest.fixtureFor(user, d.name)
		}
	}
	if fixture == nil || !fixture.isFixture() {
		return ref{}
	}
	if v := p.resultOf(fixture); v.kind == instance {
		v.exact = false // a test's class may inherit another fixture of this name
		return v
	}
	return ref{}
}

// fixtureFor returns what has this name in the class of a fixture's user, or else at the top of the file.
func (f *file) fixtureFor(user *decl, name string) (found *decl) {
	for _, d := range f.decls[name] {
		switch {
		case d == user:
		case d.member && d.parent == user.parent:
			return d
		case d.isGlobal():
			found = d
		}
	}
	return found
}

func (d *decl) isFixture() bool {
	return d.kind == function && slices.Contains(d.decorators(), "fixture")
}
