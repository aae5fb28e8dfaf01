// Package search finds names as whole words in a workspace's source, and says what each occurrence refers to.
// It reads only text and needs no index, so the graph's answers can be checked against it.
//
// A file that holds a wanted name is cut into tokens (lex.go), and its declarations are noted (outline_*.go).
// To judge an occurrence, its name is followed through scopes, imports and declared types (resolve.go), which
// reads further files as needed. Where the trail ends, the answer is Maybe.
package search

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
)

// Shape is the way in which a name occurs.
type Shape uint8

// The shapes. A name in a comment does not occur.
const (
	Use     Shape = iota // in code, and none of the others: a callback, a type, a field
	Call                 // also a constructor, a decorator, a macro or a JSX tag
	Define               // of a function, a method, a type or a macro, or of a variable outside any function
	Import               // also a re-export
	Mention              // in a string or in markup, through which reflection or a template may use it
)

// Occurrence is one place that holds a name, or an alias that an import gave it.
type Occurrence struct {
	Name  string // the name that was asked for
	Path  string // relative to the root, with slashes
	Line  int    // of the name, from 1
	Shape Shape
	// Qualifier is the receiver or the path before the name, as in "self.items", and is empty for a bare name.
	// It is source text, to be masked before it is shown.
	Qualifier string
	// Function and Owner are the innermost named function and the class or type around the occurrence, if any.
	// For a definition, Owner is the type that it is a member of.
	Function, Owner string

	file  *file
	token int
}

// Definition says which thing of a name is meant.
type Definition struct {
	Path  string // relative to the root, with slashes
	Name  string
	Owner string // the class or type of a method; if it is empty, the search looks for it at Line
	Line  int    // optional; it tells apart the definitions of one file
}

// Verdict says whether an occurrence refers to a definition.
type Verdict uint8

// The verdicts. Is and Other rest on evidence in the source.
const (
	Maybe Verdict = iota
	Is
	Other
)

// Result holds what one search found. It is not safe for concurrent use.
type Result struct {
	// Skipped lists the source files that were not searched in full, being too large, too slow to parse or unreadable.
	Skipped []string
	// SkippedClones lists the repositories inside the workspace that were not searched, being too many or unreadable.
	SkippedClones []string

	*project
	found    map[string][]Occurrence
	resolved map[place]ref
	located  map[Definition]*decl
	stored   set
}

// place is one token of one file.
type place struct {
	file  *file
	token int
}

// Find searches the source files under root for unqualified names, all in one pass.
// It leaves out what git ignores, installed packages, and a second checkout of any repository.
func Find(ctx context.Context, root string, names ...string) (*Result, error) {
	return FindWith(ctx, root, nil, names...)
}

// FindWith is Find as if some files had the given texts, whether or not they are on disk.
func FindWith(ctx context.Context, root string, texts map[string][]byte, names ...string) (*Result, error) {
	p, err := openProject(ctx, root, texts)
	if err != nil {
		return nil, err
	}
	return p.find(ctx, names)
}

// Widen repeats a search with some files that it left out, unless they are all in linked worktrees.
func (r *Result) Widen(ctx context.Context, files []string, names ...string) (*Result, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !filepath.IsLocal(name) || inWorktree(r.root, name) })
	if len(files) == 0 {
		return r, nil
	}
	p := newProject(r.root, slices.Concat(r.paths, r.manifests, files))
	p.texts, p.unlisted = r.texts, r.unlisted
	return p.find(ctx, names)
}

func (p *project) find(ctx context.Context, names []string) (*Result, error) {
	r, wanted := newResult(p), set{}
	for _, name := range names {
		wanted[name] = name != ""
	}
	files, err := p.load(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if r.add(f, wanted); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if err := r.followAliases(ctx, files, wanted); err != nil {
		return nil, err
	}
	r.Skipped, r.SkippedClones = slices.Sorted(maps.Keys(p.skipped)), p.unlisted
	return r, nil
}

func newResult(p *project) *Result {
	return &Result{project: p, found: map[string][]Occurrence{}, resolved: map[place]ref{}, located: map[Definition]*decl{}, stored: set{}}
}

func (r *Result) add(f *file, wanted set) {
	for o := range f.occurrences(wanted) {
		if f.overBudget() {
			r.skipped[f.path] = true
			break
		}
		r.found[o.Name] = append(r.found[o.Name], o)
	}
	r.recordMembers(f, wanted)
}

// Covers reports whether a file is among those that the search goes through.
func (r *Result) Covers(path string) bool {
	_, listed := slices.BinarySearch(r.paths, path)
	return listed
}

// Occurrences returns the occurrences of a name that was asked for, by path and then by position.
func (r *Result) Occurrences(name string) []Occurrence { return r.found[name] }

// Definitions returns the definitions among the occurrences of a name.
func (r *Result) Definitions(name string) []Definition {
	var all []Definition
	for _, o := range r.found[name] {
		if o.Shape == Define {
			all = append(all, Definition{Path: o.Path, Name: name, Owner: o.Owner, Line: o.Line})
		}
	}
	return all
}
