package answer

import (
	"path"
	"slices"
	"strings"

	"agent-hud/cgc/search"
	"agent-hud/internal/lazy"
)

// Symbol is a name as a person or an agent writes it, with what narrows it.
type Symbol struct {
	Name string
	// Scope holds the modules and the class before the name, outermost first.
	Scope []string
	// File is the file or directory that defines it, relative to the workspace.
	File string
}

var (
	fileAndName   = lazy.Regexp(`^([^:]+\.[a-z]{1,6}):{1,2}([^:].*)$`)
	typeArguments = lazy.Regexp(`<[^.]*?>+|\[[^.]*?\]+|\([^()]*\)$`)
)

// ParseSymbol reads total, Cart.total(), shop.cart.total, Cart::total, (*Cart).Total, cart.py:total and the like.
func ParseSymbol(text, file string) Symbol {
	if parts := fileAndName().FindStringSubmatch(text); parts != nil {
		file, text = path.Clean(parts[1]), parts[2]
	}
	text = typeArguments().ReplaceAllString(strings.TrimSpace(text), "")
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`.:#/\()*&@! `, r) })
	if len(words) == 0 {
		return Symbol{Name: text, File: file}
	}
	last := len(words) - 1
	scope := slices.DeleteFunc(words[:last:last], func(word string) bool {
		return slices.Contains([]string{"self", "this", "crate", "prototype"}, word)
	})
	return Symbol{Name: words[last], Scope: scope, File: file}
}

func (s Symbol) String() string {
	return strings.Join(append(slices.Clip(s.Scope), s.Name), ".")
}

// class is the innermost part of the scope, which may be a module instead.
func (s Symbol) class() string {
	if len(s.Scope) == 0 {
		return ""
	}
	return s.Scope[len(s.Scope)-1]
}

// choose returns the definitions that the symbol stands for. Its scope may start with the project's name.
func (s Symbol) choose(all []search.Definition, project string) []search.Definition {
	var members, others []search.Definition
	for _, d := range all {
		switch {
		case !isWithin(d.Path, s.File):
		case len(s.Scope) == 0, d.Owner == s.class() && inModules(project+"/"+d.Path, s.Scope[:len(s.Scope)-1]):
			members = append(members, d)
		case d.Owner == "" && inModules(project+"/"+d.Path, s.Scope):
			others = append(others, d)
		}
	}
	if len(members) > 0 {
		return members
	}
	return others
}

func isWithin(file, fileOrDir string) bool {
	return fileOrDir == "" || fileOrDir == "." || file == fileOrDir || strings.HasPrefix(file, fileOrDir+"/")
}

// inModules reports whether the modules are parts of the file's path, in their order.
func inModules(file string, modules []string) bool {
	for part := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		if len(modules) > 0 && strings.ReplaceAll(part, "-", "_") == strings.ReplaceAll(modules[0], "-", "_") {
			modules = modules[1:]
		}
	}
	return len(modules) == 0
}

func placeOf(d search.Definition) Place { return Place{d.Path, d.Line} }

func placesOf(definitions []search.Definition) []Place {
	var places []Place
	for _, d := range definitions {
		places = append(places, placeOf(d))
	}
	return places
}

func namesOf(definitions []search.Definition) []string {
	var names []string
	for _, d := range definitions {
		names = append(names, d.Name)
	}
	return unique(names)
}

func unique(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
