package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"agent-hud/cgc"
	"agent-hud/workspace"
)

// ManifestOf says which version of each file the graph got from a run.
// files are those in the graph, and unparsed those of them that the run reported gaps in.
func (s Setup) ManifestOf(before, after cgc.Tree, files []string, unparsed ...cgc.UnparsedFile) cgc.Manifest {
	m := cgc.Manifest{Tree: cgc.Tree{Taken: before.Taken, Files: map[string]cgc.File{}}, Skipped: map[string]cgc.File{}}
	inGraph := make(map[string]bool, len(files))
	ignores, _ := s.ignores() // The scans have reported any error.
	for _, path := range files {
		inGraph[path] = true
		if _, known := before.Files[path]; known || !filepath.IsLocal(path) || !parsed(filepath.Base(path)) {
			continue
		}
		if !ignores.ignored(path, false) && !s.inNestedWorktree(path) {
			m.Files[path] = cgc.File{} // Created during the run, and perhaps gone again.
		}
	}
	for path, file := range before.Files {
		switch {
		case after.Files[path] != file:
			m.Files[path] = cgc.File{} // Written during the run: cgc may have read any version.
		case inGraph[path] || describesBuild(filepath.Base(path)) || s.isLink(path):
			m.Files[path] = file
		default:
			m.Skipped[path] = file
			m.Unparsed = append(m.Unparsed, cgc.UnparsedFile{Path: path, Reason: cgc.Skipped})
		}
	}
	m.Unparsed = append(m.Unparsed, unparsed...)
	slices.SortFunc(m.Unparsed, func(a, b cgc.UnparsedFile) int { return cmp.Compare(a.Path, b.Path) })
	return m
}

// isLink reports a file that cgc knows under the name of its target.
func (s Setup) isLink(path string) bool {
	path = filepath.Join(s.Root, path)
	target, err := workspace.RealPath(path)
	return err == nil && target != path
}
