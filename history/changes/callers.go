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
// cannot be known. It may wait some seconds for the graph.
func (s *Set) FindCallers(ctx context.Context) ([]session.Caller, error) {
	if s.store == nil || !answer.HasGraph(s.Root) {
		return nil, nil
	}
	var files []answer.ChangedFile
	var compared, size int
	renamed := map[string]string{}
	for _, file := range s.Files {
		sides := []answer.ChangedFile{{Path: file.Path}}
		if file.From != nil {
			sides = append(sides, answer.ChangedFile{Path: *file.From})
			renamed[*file.From] = file.Path
		}
		for _, side := range sides {
			if search.IsSource(side.Path) && compared < maxComparedFiles && size < maxComparedBytes {
				if err := s.readTexts(ctx, &side); err != nil {
					return nil, err
				}
				compared, size = compared+1, size+len(side.Before)+len(side.After)
			}
			files = append(files, side)
		}
	}
	callers, err := answer.CallersOfChanges(ctx, s.Root, files)
	for i, caller := range callers {
		callers[i].DefinedIn = cmp.Or(renamed[caller.DefinedIn], caller.DefinedIn)
	}
	return callers, err
}

// readTexts leaves out both texts if one was too large to store, since its functions would look removed.
func (s *Set) readTexts(ctx context.Context, file *answer.ChangedFile) error {
	before, beforeErr := s.Before(ctx, file.Path)
	after, afterErr := s.After(ctx, file.Path)
	for _, err := range []error{beforeErr, afterErr} {
		if errors.Is(err, snapshot.ErrNotStored) {
			return nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
