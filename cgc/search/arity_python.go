package search

import "slices"

// takesKeywords reports whether a Python function has a parameter for each keyword of a call, and room for the other arguments.
func (d *decl) takesKeywords(f *file, open int) bool {
	g := d.file
	var names []string
	room, anyName := maxSteps, false
	for n, param := range g.items(d.params) {
		switch {
		case g.text(param.from) != "*":
			names = append(names, g.text(param.from))
		case param.to == param.from+1:
			room = n
		case g.text(param.from+1) == "*":
			anyName = true
		}
	}
	if d.takesSelf() && !f.mayPassSelf(open-1) {
		room--
	}
	for _, argument := range f.items(open) {
		if f.text(argument.from+1) != "=" {
			room--
		} else if !anyName && !slices.Contains(names, f.text(argument.from)) {
			return false
		}
	}
	return room >= 0
}

// mayPassSelf reports whether the call of the method at i may be one through its class.
func (f *file) mayPassSelf(i int) bool { return isUpper(f.text(i-2)) || f.text(i+2) == "self" }
