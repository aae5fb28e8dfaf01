package changes

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"agent-hud/session"
)

// editsSince is what the editing tools have reported in the workspace since a time, beyond what was counted before.
func editsSince(sum session.Summary, since time.Time, counted []session.File) (edits []session.File) {
	before := map[string]session.File{}
	for _, file := range counted {
		before[file.Path] = file
	}
	for _, file := range sum.Files {
		if filepath.IsLocal(file.Path) && !file.At.Before(since) {
			old := before[file.Path]
			edits = append(edits, session.File{Path: file.Path, Added: max(0, file.Added-old.Added), Removed: max(0, file.Removed-old.Removed)})
		}
	}
	slices.SortFunc(edits, func(a, b session.File) int { return cmp.Compare(a.Path, b.Path) })
	return edits
}

// fromTools stands in where there are no snapshots. The tools do not say whether a file is new.
func fromTools(root string, edits []session.File) *Set {
	set := &Set{Root: root, Changes: session.Changes{Files: []session.ChangedFile{}}, noSnapshots: ErrNoPatch}
	for _, edit := range edits {
		set.Files = append(set.Files, session.ChangedFile{Path: edit.Path, Change: session.FileModified, Added: &edit.Added, Removed: &edit.Removed})
	}
	return set
}

// withoutEdits takes a turn's edits back out of what was counted.
func withoutEdits(counted, edits []session.File) []session.File {
	for _, edit := range edits {
		if i := slices.IndexFunc(counted, func(file session.File) bool { return file.Path == edit.Path }); i >= 0 {
			counted[i].Added -= edit.Added
			counted[i].Removed -= edit.Removed
		}
	}
	return counted
}
