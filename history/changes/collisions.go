package changes

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"agent-hud/session"
	"agent-hud/workspace/git"
)

// revertsChecked bounds the files, and the turns of each, whose contents are compared for one pair of sessions.
const revertsChecked = 10

// fileTurns is the turns of a session that changed a file, oldest first. It is empty if none is on record.
type fileTurns []*turn

// Collisions lists the files that this session and another in the same checkout have both changed, and that have been
// neither committed nor reverted since. It runs git only if they have a file in common.
func (v *View) Collisions(ctx context.Context, other session.Summary) ([]string, error) {
	theirs, err := Open(other)
	if err != nil {
		return nil, err
	}
	others := theirs.turnsByFile(func(string) bool { return true })
	ours := v.turnsByFile(func(path string) bool { _, both := others[path]; return both })
	paths := slices.Sorted(maps.Keys(ours))
	if len(paths) == 0 {
		return nil, nil
	}
	snapshots, err := openStore(v.sum.ID, v.sum.Cwd)
	if err == nil {
		paths, err = snapshots.Uncommitted(ctx, paths...)
	}
	if err != nil {
		return nil, err
	}
	// A file may be dirty again, with only one session's work in it.
	byHead := map[string][]string{}
	committed := func(c fileTurns, path string) bool {
		if len(c) == 0 || c[len(c)-1].From.ID == "" {
			return false
		}
		commit := c[len(c)-1].Head
		if _, asked := byHead[commit]; !asked {
			byHead[commit] = committedSince(ctx, v.sum.Cwd, commit)
		}
		return slices.Contains(byHead[commit], path)
	}
	var shared []string
	for i, path := range paths {
		a, b := ours[path], others[path]
		if !committed(a, path) && !committed(b, path) &&
			(i >= revertsChecked || !v.revertedBefore(ctx, path, a, theirs, b) && !theirs.revertedBefore(ctx, path, b, v, a)) {
			shared = append(shared, path)
		}
	}
	return shared, nil
}

// turnsByFile goes by the editing tools where a turn's snapshots may hold another agent's work.
func (v *View) turnsByFile(wanted func(path string) bool) map[string]fileTurns {
	byFile := map[string]fileTurns{}
	for i := range v.rec.Turns {
		t := &v.rec.Turns[i]
		if t.From.Root != v.sum.Cwd {
			continue
		}
		paths, edits := t.Paths, t.Edits
		if t.open() {
			paths, edits = v.openPaths, editsSince(v.sum, t.Began, nil)
		}
		if t.Shared || len(paths) == 0 && (t.open() || t.Late) {
			paths = nil
			for _, edit := range edits {
				paths = append(paths, edit.Path)
			}
		}
		for _, path := range paths {
			if wanted(path) {
				byFile[path] = append(byFile[path], t)
			}
		}
	}
	if len(v.rec.Turns) == 0 {
		for _, edit := range editsSince(v.sum, time.Time{}, nil) {
			if wanted(edit.Path) {
				byFile[edit.Path] = fileTurns{}
			}
		}
	}
	return byFile
}

// revertedBefore reports that a later turn of the other session found a file as it had been before we changed it.
func (v *View) revertedBefore(ctx context.Context, path string, ours fileTurns, other *View, theirs fileTurns) bool {
	if len(ours) == 0 || ours[len(ours)-1].open() {
		return false
	}
	later := slices.DeleteFunc(slices.Clone(theirs), func(t *turn) bool { return t.From.At.Before(ours[len(ours)-1].To.At) })
	if len(later) == 0 {
		return false
	}
	original, ok := v.atStart(ctx, ours[0], path)
	return ok && slices.ContainsFunc(later[:min(len(later), revertsChecked)], func(t *turn) bool {
		found, ok := other.atStart(ctx, t, path)
		return ok && bytes.Equal(original, found)
	})
}

func (v *View) atStart(ctx context.Context, t *turn, path string) (content []byte, ok bool) {
	if t.From.ID == "" {
		return nil, false
	}
	set, err := setBetween(v.sum.ID, t.From, t.From)
	if err == nil {
		content, err = set.Before(ctx, path)
	}
	return content, err == nil || errors.Is(err, fs.ErrNotExist)
}

// committedSince lists the files in which HEAD differs from an earlier commit, or from none.
func committedSince(ctx context.Context, root, commit string) []string {
	if commit == "" {
		return strings.Split(askGit(ctx, root, "ls-tree", "-r", "--name-only", "-z", "HEAD"), "\x00")
	}
	return strings.Split(askGit(ctx, root, "diff-tree", "-r", "--name-only", "--no-renames", "-z", commit, "HEAD"), "\x00")
}

// head is the commit that is checked out, or empty if there is none yet.
func head(ctx context.Context, root string) string {
	return strings.TrimSpace(askGit(ctx, root, "rev-parse", "--quiet", "--verify", "HEAD"))
}

// askGit gives no output for a commit that does not exist.
func askGit(ctx context.Context, root string, args ...string) string {
	repo, err := git.Open(ctx, root)
	if err != nil {
		return ""
	}
	out, _ := repo.Run(ctx, git.Command{Args: args})
	return out
}
