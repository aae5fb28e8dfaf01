package search

import (
	"path"
	"slices"
	"strings"
)

func (f *file) isTypeScript() bool {
	return f.family == script && strings.Contains(path.Ext(f.path), "ts")
}

// scriptResult returns what an array's method gives for a callback.
func (p *project) scriptResult(f *file, callee ref, callback span) ref {
	switch arrow := f.find(callback.from, "=>"); {
	case f.family != script || callee.via == nil || callee.via.item == nil:
	case callee.name == "find" || callee.name == "findLast":
		// A type guard would choose a subclass.
		if f.find(callback.from, "is") >= arrow {
			return itemOf(*callee.via)
		}
	case callee.name == "map" && arrow < callback.to && f.text(callback.from) != "async":
		item := p.spanValue(f, span{arrow + 1, callback.to})
		item.exact = false
		return holding(item)
	}
	return ref{}
}

// branches returns the values between which "c ? a : b", or Python's "a if c else b", chooses.
func (f *file) branches(s span) []span {
	find := func(from int, texts ...string) int {
		return f.until(from, func(j int) bool { return j >= s.to || f.is(j, texts...) })
	}
	if f.family == python {
		condition := find(s.from, "if")
		if other := find(condition, "else"); other < s.to {
			return []span{{s.from, condition}, {other + 1, s.to}}
		}
	} else if mark := find(s.from, "?", "=>"); f.family == script && f.text(mark) == "?" && f.text(mark+1) != "?" {
		if colon := find(mark, ":"); colon < s.to {
			return []span{{mark + 1, colon}, {colon + 1, s.to}}
		}
	}
	return nil
}

// anyValue returns the value of any of the expressions, leaving out those that are nothing.
func (p *project) anyValue(f *file, expressions []span) ref {
	var options []ref
	for _, s := range expressions {
		if !f.isNothing(s) {
			options = append(options, p.spanValue(f, s))
		}
	}
	return oneOf(options)
}

func (f *file) isNothing(s span) bool {
	return s.to == s.from+1 && f.is(s.from, "None", "null", "undefined")
}

// objectMember returns a property that an object literal spells out. The object may be given others later.
func (p *project) objectMember(of ref, name string) ref {
	f := of.file
	if f.mate(of.tuple)-of.tuple > 10*maxSteps {
		return ref{} // a table of data, too long to read at each use
	}
	for _, item := range slices.Backward(f.items(of.tuple)) {
		at := f.until(item.from, func(j int) bool { return !scriptModifiers[f.text(j)] || f.declAt[j] != nil })
		switch d := f.declAt[at]; {
		case f.is(at, "...", "["):
			return ref{} // it may replace any property before it
		case f.text(at) != name:
		case item.to == at+1:
			return p.name(f, at, false)
		case d != nil && d.member:
			return ref{kind: declared, decl: d, via: &of}
		}
	}
	return ref{}
}
