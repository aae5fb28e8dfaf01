package search

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// followAliases adds the uses of the wanted names under other names. Only an alias that a module exports
// needs a second pass over the workspace.
func (r *Result) followAliases(ctx context.Context, files []*file, wanted set) error {
	aliases, exportedNames := set{}, set{}
	for _, f := range files {
		for d := range f.renames {
			if !wanted[d.original] {
				continue
			}
			if d.exported && d.name == "default" {
				exportedNames[moduleName(f.path)] = true
			} else if aliases[d.name] = true; d.exported {
				exportedNames[d.name] = true
			}
		}
	}
	if len(exportedNames) > 0 {
		more, err := r.load(ctx, exportedNames)
		if err != nil {
			return err
		}
		files = append(files, more...)
	}
	done := map[*file]bool{}
	for _, f := range files {
		if !done[f] && len(aliases)+len(exportedNames) > 0 {
			r.addAliased(f, aliases, wanted)
		}
		done[f] = true
	}
	for _, all := range r.found {
		slices.SortStableFunc(all, func(a, b Occurrence) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.token-b.token) })
	}
	return ctx.Err()
}

// renames yields the imports that give a thing another name.
func (f *file) renames(yield func(*decl) bool) {
	for _, all := range f.decls {
		for _, d := range all {
			if d.kind == imported && d.original != "" && d.original != d.name && !yield(d) {
				return
			}
		}
	}
}

func (r *Result) addAliased(f *file, aliases, wanted set) {
	originals := map[string]string{}
	for d := range f.renames {
		originals[d.name] = d.original
	}
	for i := range f.tokens {
		text := f.text(i)
		if f.kind(i) != word || !aliases[text] && originals[text] == "" || f.inImport(i) || f.declAt[i] != nil {
			continue
		}
		name := ""
		if target := r.name(f, i, false); target.kind == declared {
			name = target.decl.name
		} else if target.kind != foreign && !f.qualified(i) {
			name = originals[text]
		}
		if name != text && wanted[name] {
			r.found[name] = append(r.found[name], f.occurrence(name, i))
		}
	}
}

// moduleName returns the word by which an import names a file.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "index" && path.Ext(file) != ".rs" || name == "__init__" || name == "mod" {
		return path.Base(path.Dir(file))
	}
	return name
}
