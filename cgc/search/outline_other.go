package search

var (
	importWords = words("import using use require include alias")
	typeWords   = words("class struct interface trait enum union record object protocol actor contract library mixin module defmodule")
)

// outlineOther finds only imports and definitions. Nothing is resolved in these languages.
func (f *file) outlineOther(i int) int {
	switch text := f.text(i); {
	case f.kind(i) != word || f.declAt[i] != nil:
	case importWords[text] && f.first(i) && f.text(i+1) != "(":
		end := f.until(i+1, func(j int) bool { return f.first(j) || f.is(j, ";", "=") })
		f.imports = append(f.imports, span{i, end})
		return end
	case f.definers[text] && !f.qualified(i):
		at := f.pathEnd(f.afterAngles(i + 1))
		if f.text(at+1) == ":" && f.touches(at) && f.touches(at+1) && f.text(at+3) == "(" {
			at += 2 // Lua's Type:method
		}
		switch {
		case f.kind(at) != word || f.definers[f.text(at)]:
		case !typeWords[text]:
			f.otherDefinition(function, at)
		case !f.typedHeads || f.is(at+1, "{", ":", "<", "(", "extends", "implements", "with", "final"):
			f.otherDefinition(class, at)
		}
	case f.typedHeads && f.isTypedHead(i):
		f.otherDefinition(function, i)
	}
	return 0
}

// isTypedHead reports whether the name at i is defined or declared as in "int f(void)".
func (f *file) isTypedHead(i int) bool {
	open, before := f.afterAngles(i+1), f.chainStart(i)-1
	if scope := f.scope(i); !f.isName(i) || f.text(open) != "(" || f.is(i-1, ".", "->", "@") || scope != nil && scope.kind == function {
		return false
	}
	hasType := (f.isName(before) || f.is(before, "*", "&", ">", "]", "?")) && f.text(f.parent(i)) != "("
	return hasType && (!f.first(before+1) || f.text(f.next(open)) != ";") ||
		f.text(f.next(open)) == "{" && !f.is(before, "new", ":", ",")
}

func (f *file) otherDefinition(kind declKind, at int) {
	d := f.declare(kind, at, span{})
	switch {
	case kind == class:
	case f.qualified(at) && f.text(at-2) != "self":
		d.owner = f.text(at - 2)
	case d.parent.isType():
		d.owner = d.parent.name
	}
	open := f.until(at+1, func(j int) bool {
		return f.is(j, "{", ";") || f.first(j) && !f.is(j, ":", "extends", "implements", "throws")
	})
	if f.text(open) == "{" {
		f.setBody(d, f.inside(open))
	} else if !f.typedHeads {
		f.setBody(d, span{at + 1, f.extent(d).to}) // as in Ruby, Lua and Elixir
	}
}
