package search

var scriptModifiers = words("abstract async declare get override private protected public readonly set static *")

func (f *file) outlineScript(i int) int {
	if f.kind(i) == word && f.qualified(i) {
		f.scriptProperty(i)
		return 0
	}
	if f.kind(i) == word && f.declAt[i] == nil && f.scriptMember(i) {
		return 0
	}
	switch f.text(i) {
	case "import", "export":
		return f.scriptImport(i)
	case "function":
		f.scriptFunction(i)
	case "class", "interface", "enum":
		f.scriptClass(i)
	case "namespace":
		if f.isName(i+1) && f.text(i+2) == "{" {
			f.setBody(f.declare(namespace, i+1, f.block(i)), f.inside(i+2))
		}
	case "type":
		if f.isName(i+1) && f.text(f.afterAngles(i+2)) == "=" {
			f.scriptAlias(i + 1)
		}
	case "const", "let", "var":
		f.scriptVariables(i)
	case "catch":
		f.declareParams(f.items(i+1), f.inside(f.next(i+1)))
	case "(":
		if arrow := f.arrowAfter(i); arrow > 0 {
			f.declareParams(f.items(i), span{i + 1, f.expression(arrow + 1).to})
		}
	case "=>":
		if f.isName(i-1) && !f.is(i-2, ":", ".", "|", "is") {
			f.declare(variable, i-1, f.expression(i+1))
		}
	}
	return 0
}

// typeEnd returns the token after the TypeScript type that starts at i.
func (f *file) typeEnd(i int) int {
	return f.until(i, func(j int) bool {
		return f.is(j, "=", ",", ";") || f.text(j) == "=>" && f.text(j-1) != ")" ||
			j > i && (f.breaks(j) || f.text(j) == "{" && !f.is(j-1, "|", "&", "=>", "?", ":", "extends", "is"))
	})
}

// arrowAfter returns the arrow of the function whose parameters open at i, or 0.
func (f *file) arrowAfter(open int) int {
	i := f.next(open)
	if f.text(i) == ":" && !f.isName(open-1) {
		i = f.typeEnd(i + 1)
	}
	if f.text(i) != "=>" {
		return 0
	}
	return i
}

// scriptSignature reads a function from its type parameters to the end of its body.
func (f *file) scriptSignature(d *decl, i int) {
	d.params = f.afterAngles(i)
	open := f.next(d.params)
	if f.text(open) == ":" {
		d.typ, open = open+1, f.typeEnd(open+1)
	}
	if f.text(open) == "{" {
		whole := span{i, f.next(open)}
		f.declareTypeParams(i, whole)
		f.declareParams(f.items(d.params), whole)
		f.setBody(d, f.inside(open))
	}
}

func (f *file) scriptFunction(keyword int) {
	at := keyword + 1
	var d *decl
	if f.text(at) == "*" {
		at++
	}
	if f.kind(at) == word {
		d, at = f.declare(function, at, f.block(keyword)), at+1
	} else {
		d = f.declareAs("", function, keyword, span{})
	}
	f.scriptSignature(d, at)
}

// scriptValue gives d the value at i, and makes it a function if the value is one.
func (f *file) scriptValue(d *decl, i int) {
	d.value = f.expression(i)
	if f.text(i) == "async" {
		i++
	}
	switch open := f.afterAngles(i); {
	case f.text(i) == "function":
		d.params = f.find(i, "(")
	case f.text(open) == "(" && f.arrowAfter(open) > 0:
		if d.typ == 0 {
			d.params = open // otherwise the declared type says what it takes
		}
		f.declareTypeParams(i, d.value)
		i = f.next(open)
	case f.text(i+1) != "=>":
		return
	}
	if d.kind, d.arrow, d.typ = function, true, 0; f.text(i) == ":" {
		d.typ = i + 1
	}
	f.setBody(d, d.value)
}

func (f *file) scriptClass(keyword int) {
	at, open := keyword+1, f.find(keyword, "{", ";", "=", ":")
	if f.text(open) != "{" {
		return
	}
	var d *decl
	if f.isName(at) {
		d = f.declare(class, at, f.block(keyword))
		f.declareTypeParams(at+1, span{at, f.next(open)})
	} else {
		d = f.declareAs("", class, keyword, span{})
	}
	d.abstract = f.text(keyword) == "interface"
	for j := f.find(at, "extends", "implements", "{"); j < open; j = f.find(j+1, ",", "implements", "{") {
		d.bases = append(d.bases, j+1)
	}
	f.setBody(d, f.inside(open))
}

func (f *file) scriptAlias(at int) {
	d := f.declare(alias, at, f.block(at))
	d.typ = f.declareTypeParams(at+1, f.expression(at)) + 1
	if f.text(d.typ) == "{" && !f.is(f.next(d.typ), "&", "|", "[") {
		d.kind, d.abstract = class, true
		f.setBody(d, f.inside(d.typ))
	}
}

func (f *file) scriptVariables(keyword int) {
	visible := f.block(keyword)
	if f.text(visible.from) == "(" {
		visible.to = f.expression(visible.to + 1).to // the head of a loop
	}
	for at := keyword + 1; f.isName(at) || f.is(at, "{", "["); at++ {
		pattern, i := span{at, f.next(at)}, f.next(at)
		if f.text(i) == "=" && f.scriptRequire(pattern, i+1, visible) {
			return
		}
		var whole span
		if f.text(i) == "=" {
			whole = f.expression(i + 1)
		}
		d := f.declarePattern(pattern, visible, whole)
		if f.text(i) == ":" {
			d.typ, i = i+1, f.typeEnd(i+1)
		}
		if f.text(i) == "of" {
			d.value, d.element = f.expression(i+1), true
		} else if f.text(i) == "=" && d.file != nil {
			f.scriptValue(d, i+1)
		}
		if at = f.expression(at).to; f.text(at) != "," {
			return
		}
	}
}

// scriptMember records a member of a class, a type or an object, and reports whether there is one at i.
func (f *file) scriptMember(at int) bool {
	start := at
	for scriptModifiers[f.text(start-1)] && !f.first(start) {
		start--
	}
	if f.text(f.parent(at)) != "{" || !f.is(start-1, "{", "}", ",", ";") && !f.breaks(start) {
		return false
	}
	owner, i := f.scope(at), at+1
	inType := owner.isType() && owner.body.from == f.parent(at)
	if f.is(i, "?", "!") {
		i++
	}
	switch open := f.afterAngles(i); {
	case f.text(open) == "(":
		hasBody := f.text(f.next(open)) == ":" || f.text(f.next(open)) == "{" && !f.first(f.next(open))
		if !inType && (!hasBody || f.is(at, "if", "for", "while", "switch", "catch", "function", "return", "case", "await", "async", "with")) {
			return false
		}
		f.scriptSignature(f.declareMember(function, at), i)
		if inType && f.text(at) == "constructor" {
			f.scriptParamProperties(open)
		}
	case inType && f.is(i, ":", "="):
		d := f.declareMember(variable, at)
		if f.text(i) == ":" {
			d.typ, i = i+1, f.typeEnd(i+1)
		}
		if f.text(i) == "=" {
			f.scriptValue(d, i+1)
		}
	case f.text(i) == ":" && f.text(at) != "default":
		f.scriptValue(f.declareMember(variable, at), i+1)
	default:
		return false
	}
	return true
}

// scriptParamProperties records the fields that a constructor's parameters declare.
func (f *file) scriptParamProperties(open int) {
	for _, p := range f.items(open) {
		if colon := f.find(p.from, ":", ","); scriptModifiers[f.text(p.from)] && f.text(colon) == ":" {
			f.declareMember(variable, colon-1).typ = colon + 1
		}
	}
}

// scriptProperty records a function that is assigned to a property, as in exports.f = () => {}.
func (f *file) scriptProperty(at int) {
	if f.text(at+1) != "=" || !f.is(at+2, "function", "async") && f.arrowAfter(at+2) == 0 {
		return
	}
	d := f.declareMember(variable, at)
	switch f.text(at - 2) {
	case "exports":
		d.member, d.visible = false, f.inside(0)
	case "prototype":
		d.owner = f.text(at - 4)
	}
	f.scriptValue(d, at+2)
}
