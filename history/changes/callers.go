package changes

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"agent-hud/cgc/answer"
	"agent-hud/cgc/search"
	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

// How much changed source is compared for callers. The rest only counts as changed.
const (
	maxComparedFiles = 200
	maxComparedBytes = 32 << 20
)

// FindCallers returns the calls of the changed functions in files that did not change, or nil if they
// cannot be known. truncated means that there may be more. It may wait some seconds for the graph.
func (s *Set) FindCallers(ctx context.Context) (_ []session.Caller, truncated bool, _ error) {
	if s.store == nil || !answer.HasGraph(s.Root) {
		return nil, false, nil
	}
	files, unread, err := s.readSources(ctx)
	if err != nil {
		return nil, false, err
	}
	callers, truncated, err := answer.CallersOfChanges(ctx, s.Root, files)
	renamed := map[string]string{}
	for _, file := range s.Files {
		if file.From != nil {
			renamed[*file.From] = file.Path
		}
	}
	for i, caller := range callers {
		callers[i].DefinedIn = cmp.Or(renamed[caller.DefinedIn], caller.DefinedIn)
	}
	return callers, callers != nil && (truncated || unread), err
}

// readSources returns the changed files, and reports whether one whose functions may have changed was left unread.
func (s *Set) readSources(ctx context.Context) (files []answer.ChangedFile, unread bool, _ error) {
	var compared, size int
	for _, file := range s.Files {
		sides := []answer.ChangedFile{{Path: file.Path}}
		if file.From != nil {
			sides = append(sides, answer.ChangedFile{Path: *file.From})
		}
		for _, side := range sides {
			read := false
			if search.IsSource(side.Path) && compared < maxComparedFiles && size < maxComparedBytes {
				err := s.readTexts(ctx, &side)
				if read = err == nil; !read && !errors.Is(err, snapshot.ErrNotStored) {
					return nil, false, err
				}
				compared, size = compared+1, size+len(side.Before)+len(side.After)
			}
			unread = unread || !read && search.IsSource(side.Path) && file.Change != session.FileAdded
			files = append(files, side)
		}
	}
	return files, unread, nil
}

// readTexts leaves out both texts if one was too large to store, since its functions would look removed.
func (s *Set) readTexts(ctx context.Context, file *answer.ChangedFile) error {
	before, beforeErr := s.Before(ctx, file.Path)
	after, afterErr := s.After(ctx, file.Path)
	for _, err := range []error{beforeErr, afterErr} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	file.Before, file.After = before, after
	return nil
}

// SameStates reports whether two sets lie between the same states of a tree, and so have the same callers.
func (s *Set) SameStates(other *Set) bool {
	return other != nil && s.Root == other.Root && s.from == other.from && s.to == other.to
}
