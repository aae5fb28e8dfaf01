package search

import "strings"

// outlinePython records what the token at i declares. Like the other outlines, it may return a token to go on from.
func (f *file) outlinePython(i int) int {
	switch f.text(i) {
	case "def", "class":
		f.pythonDefinition(i)
	case "import", "from":
		if f.first(i) && f.parent(i) == 0 || f.is(i-1, ":", ";") {
			return f.pythonImport(i)
		}
	case "=":
		if f.parent(i) == 0 {
			f.pythonAssignment(i)
		}
	case ":":
		if start := f.chainStart(i - 1); f.breaks(start) && f.isName(start) && f.isName(i-1) && !f.first(i+1) {
			f.pythonTarget(span{start, i}, span{}).typ = i + 1
		}
	case "for":
		in, visible := f.find(i, "in"), f.pythonScope(i)
		if f.parent(i) > 0 {
			visible = f.block(i)
		}
		f.declarePattern(span{i + 1, in}, visible, f.expression(in+1, ":", "if", "for")).element = true
	case "as":
		f.pythonTarget(f.expression(i+1, ":"), span{})
	case ":=":
		f.pythonTarget(span{i - 1, i}, f.expression(i+1))
	case "lambda":
		colon := f.find(i, ":")
		f.declarePattern(span{i + 1, colon}, f.expression(colon+1), span{})
	}
	return 0
}

// pythonScope returns where a name that is bound at i can be seen.
func (f *file) pythonScope(i int) span {
	if d := f.scope(i); d != nil {
		return d.body
	}
	return f.inside(0)
}

func (f *file) pythonDeclare(kind declKind, at int) *decl {
	if !f.scope(at).isType() {
		return f.declare(kind, at, f.pythonScope(at))
	}
	d := f.declareMember(kind, at)
	d.visible = span{f.until(at+1, f.breaks), d.parent.body.to}
	return d
}

func (f *file) column(i int) int { return int(f.token(i).start - f.lines[f.line(i)-1]) }

func (f *file) pythonDefinition(i int) {
	if f.kind(i+1) != word {
		return
	}
	head, open := i, i+2
	if f.text(i-1) == "async" {
		head--
	}
	if f.text(open) == "[" {
		open = f.next(open)
	}
	colon, indent := f.find(open, ":"), f.column(head)
	body := span{min(colon+1, len(f.tokens)), colon + 1}
	for body.to < len(f.tokens) && (!f.breaks(body.to) || f.column(body.to) > indent) {
		body.to = f.next(body.to)
	}
	if f.text(i) == "class" {
		d := f.pythonDeclare(class, i+1)
		for _, base := range f.items(open) {
			if f.text(base.from+1) != "=" && f.text(base.from) != "object" {
				d.bases = append(d.bases, base.from)
			}
			d.abstract = d.abstract || f.text(f.pathEnd(base.from)) == "Protocol"
		}
		f.setBody(d, body)
		return
	}
	d := f.pythonDeclare(function, i+1)
	if d.params = open; f.text(f.next(open)) == "->" {
		d.typ = f.next(open) + 1
	}
	f.declareParams(f.items(open), body)
	for _, param := range f.items(open) {
		if rest := f.declAt[f.until(param.from, f.isName)]; rest != nil && f.text(rest.at-1) == "*" {
			rest.typ = 0 // the annotation of *args or **kwargs is that of each item
		}
	}
	f.setBody(d, body)
}

// decorators returns the last name of each decorator of a Python definition.
func (d *decl) decorators() []string {
	var names []string
	f, i := d.file, d.at-1
	for f.family == python && i > 0 {
		for i > 0 && !f.breaks(i) {
			i = f.previous(i)
		}
		if f.text(i) == "@" {
			names = append(names, f.text(f.pathEnd(i+1)))
		} else if i < d.at-2 {
			break
		}
		i--
	}
	return names
}

func (f *file) pythonAssignment(equals int) {
	start := f.previous(equals-1) + 1
	for n := 0; n < maxSteps && start > 1 && !f.breaks(start) && !f.is(start-1, "=", ";", ":"); n++ {
		start = f.previous(start-1) + 1
	}
	isAnnotation := f.text(start-1) == ":" && !f.breaks(start) && f.declAt[start-2] != nil
	if isAnnotation || f.kind(equals-1) == punctuation {
		return
	}
	value := f.expression(equals + 1)
	if f.text(value.to) == "," {
		value = span{}
	}
	f.pythonTarget(span{start, equals}, value)
}

// pythonTarget records a variable, a class attribute, an attribute of self, or the names of a tuple.
func (f *file) pythonTarget(target, value span) *decl {
	d := &decl{}
	switch method := f.scope(target.from); {
	case target.to == target.from+1 && f.isName(target.from):
		d = f.pythonDeclare(variable, target.from)
	case target.to == target.from+3 && f.is(target.from, "self", "cls") && method != nil && method.member:
		d = f.declareMember(variable, target.from+2)
		d.parent, d.owner = method.parent, method.owner
	default:
		f.declarePattern(target, f.pythonScope(target.from), value)
	}
	d.value = value
	return d
}

func (f *file) pythonImport(i int) int {
	keyword := f.until(i, func(j int) bool { return f.text(j) == "import" || j > i && f.breaks(j) })
	if f.text(keyword) != "import" {
		return 0
	}
	end := f.until(keyword+1, func(j int) bool { return f.text(j) == ";" || f.breaks(j) })
	f.imports = append(f.imports, span{i, end})
	from, visible := f.join(i+1, keyword), f.pythonScope(i)
	for j := keyword + 1; j < end; j++ {
		if f.text(j) == "*" {
			f.declareImport("", j, visible, from, "")
		}
		if f.kind(j) != word {
			continue
		}
		last := f.pathEnd(j)
		at, module, original := j, from, f.text(j)
		if f.text(last+1) == "as" {
			at = last + 2
		}
		switch {
		case from != "":
		case at == j:
			module, original = f.text(j), ""
		default:
			module, original = f.join(j, last+1), ""
		}
		f.declareImport(f.text(at), at, visible, module, original).exported = strings.HasSuffix(f.path, "__init__.py")
		j = max(at, last)
	}
	return end
}

func (f *file) join(from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		b.WriteString(f.text(i))
	}
	return b.String()
}
