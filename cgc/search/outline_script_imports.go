package search

// scriptImport reads an import, or an export that names what is declared elsewhere.
func (f *file) scriptImport(keyword int) int {
	i, isExport := keyword+1, f.text(keyword) == "export"
	if f.text(i) == "type" && !f.is(i+1, "from", ",") {
		i++
	}
	if isExport && f.text(i) == "default" {
		at := f.until(i+1, func(j int) bool { return !f.is(j, "async", "function", "abstract", "class", "*") })
		if f.isName(at) && (at > i+1 || f.expression(at).to == at+1) {
			f.declareImport("default", i, span{}, "", f.text(at)).exported = true
		}
	}
	if f.is(i, "(", ".") || isExport && !f.is(i, "{", "*") {
		return 0
	}
	end := f.until(i, func(j int) bool { return f.is(j, "from", ";", "=") || f.kind(j) == quoted || j > i && f.breaks(j) })
	module, visible := "", f.inside(0)
	if f.text(end) == "from" {
		module = f.unquote(end + 1)
	}
	if isExport {
		visible = span{}
	}
	f.imports = append(f.imports, span{keyword, end})
	for ; i < end; i = f.next(i) {
		switch {
		case f.text(i) == "{":
			f.scriptNames(i, "as", module, visible)
		case f.text(i) == "*" && f.text(i+1) == "as":
			i += 2
			f.declareImport(f.text(i), i, visible, module, "").exported = isExport
		case f.text(i) == "*":
			f.declareImport("", i, visible, module, "")
		case f.isName(i) && module != "":
			f.declareImport(f.text(i), i, visible, module, "default")
		}
	}
	return end
}

// scriptNames reads the names in an import's braces. Those of an export are visible nowhere in the file.
func (f *file) scriptNames(open int, renamer, module string, visible span) {
	for _, item := range f.items(open) {
		at, original := item.to-1, item.to-1
		if f.text(at-1) == renamer {
			original -= 2
		}
		if module != "" || at != original {
			f.declareImport(f.text(at), at, visible, module, f.text(original)).exported = visible == span{}
		}
	}
}

// scriptRequire reads a pattern that is given require("m") or await import("m"), and reports whether it is.
func (f *file) scriptRequire(pattern span, i int, visible span) bool {
	if f.text(i) == "await" {
		i++
	}
	if !f.is(i, "require", "import") || f.kind(i+2) != quoted || f.expression(i).to != i+4 {
		return false
	}
	f.imports = append(f.imports, pattern)
	if f.text(pattern.from) == "{" {
		f.scriptNames(pattern.from, ":", f.unquote(i+2), visible)
	} else {
		f.declareImport(f.text(pattern.from), pattern.from, visible, f.unquote(i+2), "")
	}
	return true
}
