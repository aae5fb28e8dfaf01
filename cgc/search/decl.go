package search

type declKind uint8

const (
	variable declKind = iota // also a parameter or a field
	function
	class     // any named type that can have members
	alias     // another name for a type, or a type parameter
	extension // Rust's impl block
	namespace // Rust's mod, or TypeScript's namespace
	macro
	imported
)

// A decl is a declaration of a name.
type decl struct {
	file    *file
	name    string
	kind    declKind
	at      int   // the token of the name
	visible span  // where the bare name means it
	parent  *decl // the declaration whose body holds it
	owner   string
	member  bool // it is reached through a value or a type
	body    span

	typ         int  // the first token of its type, or of a function's result
	value       span // what it is given
	element     bool // it takes an element of the value, as a loop's variable does
	resultIndex int  // which of a Go call's results it takes
	unsure      bool // it takes some part of the value; for an alias, it is a type parameter
	pattern     span // that binds it, if it is unsure
	whole       span // what the pattern is given
	params      int  // a function's opening bracket
	arrow       bool // the function has no "this" of its own

	bases    []int // the first token of each type that it inherits from, or of the trait that it implements
	abstract bool  // an interface or a trait

	module   string // where an import is from
	original string // the imported name; empty for the module itself
	pathEnd  int    // the last token of a Rust import's path
	exported bool   // the import is meant for other files to use
}

// declare records the name at a token, as visible in a span.
func (f *file) declare(kind declKind, at int, visible span) *decl {
	return f.declareAs(f.text(at), kind, at, visible)
}

func (f *file) declareAs(name string, kind declKind, at int, visible span) *decl {
	d := &decl{file: f, name: name, kind: kind, at: at, visible: visible, parent: f.scope(at)}
	if name != "" && len(f.decls[name]) < maxSteps*10 {
		f.decls[name] = append(f.decls[name], d)
	}
	if name == f.text(at) {
		f.declAt[at] = d
	}
	return d
}

// declareMember records a member of the type whose body holds it.
func (f *file) declareMember(kind declKind, at int) *decl {
	d := f.declare(kind, at, span{})
	d.member = true
	if d.parent.isType() {
		d.owner = d.parent.name
	}
	return d
}

func (f *file) declareImport(name string, at int, visible span, module, original string) *decl {
	d := f.declareAs(name, imported, at, visible)
	d.module, d.original = module, original
	if name == "" {
		f.globs = append(f.globs, d)
	}
	return d
}

// declarePattern records each name that a pattern binds. Only a lone name gets the value.
func (f *file) declarePattern(pattern, visible, value span) *decl {
	for f.is(pattern.from, "mut", "ref", "&", "*", "...") {
		pattern.from++
	}
	if pattern.to == pattern.from+1 && f.binds(pattern.from) {
		d := f.declare(variable, pattern.from, visible)
		d.value = value
		return d
	}
	for i := pattern.from; i < min(pattern.to, pattern.from+maxSteps); i++ {
		if f.text(i) == "=" {
			i = f.find(i, ",")
		} else if f.binds(i) && (f.text(i+1) != ":" || i+1 == pattern.to) && (f.text(f.parent(i)) != "[" || f.operand(f.mate(f.parent(i))) == 0) {
			d := f.declare(variable, i, visible)
			d.unsure, d.pattern, d.whole = true, pattern, value
		}
	}
	return &decl{}
}

func (f *file) binds(i int) bool {
	return f.isName(i) && !f.qualified(i) && !f.is(i+1, ".", "::", "(", "[", "!") && (f.family != rust || !isUpper(f.text(i)))
}

// declareParams records parameters of the form "pattern: type = default".
func (f *file) declareParams(params []span, body span) {
	for _, p := range params {
		for f.is(p.from, "public", "private", "protected", "readonly", "override") && f.kind(p.from+1) == word {
			p.from++
		}
		end := min(p.to, f.find(p.from, ":", "=", "?", ","))
		d := f.declarePattern(span{p.from, end}, body, span{})
		if f.text(end) == "?" {
			end++
		}
		if f.text(end) == ":" && end < p.to {
			d.typ = end + 1
		}
	}
}

// declareTypeParams records the names in angle brackets at i, each as an alias of its bound, and returns the token after them.
func (f *file) declareTypeParams(i int, visible span) int {
	end := f.afterAngles(i)
	for j := i + 1; j < end-1; j = f.until(j, func(k int) bool { return k >= end-1 || f.text(k) == "," }) + 1 {
		if f.isName(j) {
			d := f.declare(alias, j, visible)
			if d.unsure = true; f.is(j+1, ":", "extends") {
				d.typ = j + 2
			}
		}
	}
	return end
}

// setBody makes d the scope of a span. Outer declarations come first, so inner ones take their part later.
func (f *file) setBody(d *decl, body span) {
	d.body = body
	if d.depth() > maxNesting {
		return
	}
	f.scopes = append(f.scopes, d)
	for i := body.from; i < min(body.to, len(f.tokens)); i++ {
		f.tokens[i].scope = int32(len(f.scopes) - 1)
	}
}

// scope returns the innermost declaration around a token, or nil.
func (f *file) scope(i int) *decl { return f.scopes[f.token(i).scope] }

// enclosing returns the innermost declaration around a token that is wanted, or nil.
func (f *file) enclosing(i int, wanted func(*decl) bool) *decl {
	d := f.scope(i)
	for d != nil && !wanted(d) {
		d = d.parent
	}
	return d
}

func (d *decl) depth() (n int) {
	for ; d != nil; d = d.parent {
		n++
	}
	return n
}

func (d *decl) isType() bool      { return d != nil && (d.kind == class || d.kind == extension) }
func (d *decl) isNamespace() bool { return d != nil && d.kind == namespace }

// isGlobal reports whether d stands directly in its file or module.
func (d *decl) isGlobal() bool {
	if d.isNamespace() || d.parent.isNamespace() {
		return d.visible == d.file.block(d.at)
	}
	return !d.member && d.visible == d.file.inside(0)
}

// isDefinition reports whether d is of a kind that a graph would hold.
func (d *decl) isDefinition() bool {
	switch d.kind {
	case function, class, macro:
		return true
	case alias, variable:
		return !d.unsure && d.isGlobal()
	case extension, namespace, imported:
	}
	return false
}
