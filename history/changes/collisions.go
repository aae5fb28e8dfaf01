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
	"agent-hud/workspace/snapshot"
)

// revertsChecked bounds the files whose contents are compared for one pair of sessions.
const revertsChecked = 10

// claim is the first and the last of a session's turns that changed a file. Both are nil if only a tool says so.
type claim struct{ first, last *turn }

// Collisions lists the files that this session and another in the same checkout have both changed, and that have been
// neither committed nor reverted since. It runs git only if they have a file in common.
func (v *View) Collisions(ctx context.Context, other session.Summary) ([]string, error) {
	theirs, err := Open(other)
	if err != nil {
		return nil, err
	}
	ours, others := v.claims(), theirs.claims()
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(ours)), func(path string) bool { _, both := others[path]; return !both })
	if len(paths) == 0 {
		return nil, nil
	}
	snapshots, err := snapshot.Open(storeDir(v.sum.ID, v.sum.Cwd), v.sum.Cwd)
	if err == nil {
		paths, err = snapshots.Uncommitted(ctx, paths...)
	}
	if err != nil {
		return nil, err
	}
	// A file may be dirty again, with only one session's work in it.
	byHead := map[string][]string{}
	committed := func(c claim, path string) bool {
		if c.last == nil || c.last.From.ID == "" {
			return false
		}
		if _, asked := byHead[c.last.Head]; !asked {
			byHead[c.last.Head] = committedSince(ctx, v.sum.Cwd, c.last.Head)
		}
		return slices.Contains(byHead[c.last.Head], path)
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

// claims goes by the editing tools where a turn's snapshots may hold another agent's work.
func (v *View) claims() map[string]claim {
	claims := map[string]claim{}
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
			c, known := claims[path]
			if c.last = t; !known {
				c.first = t
			}
			claims[path] = c
		}
	}
	if len(v.rec.Turns) == 0 {
		for _, edit := range editsSince(v.sum, time.Time{}, nil) {
			claims[edit.Path] = claim{}
		}
	}
	return claims
}

// revertedBefore reports that our change to a file had been undone by the time that the other session made its first.
func (v *View) revertedBefore(ctx context.Context, path string, ours claim, other *View, theirs claim) bool {
	if ours.last == nil || theirs.first == nil || ours.last.open() || theirs.first.From.At.Before(ours.last.To.At) {
		return false
	}
	original, ok := v.atStart(ctx, ours.first, path)
	found, okToo := other.atStart(ctx, theirs.first, path)
	return ok && okToo && bytes.Equal(original, found)
}

func (v *View) atStart(ctx context.Context, t *turn, path string) (content []byte, ok bool) {
	if t.From.ID == "" {
		return nil, false
	}
	set, err := v.between(ctx, &turn{From: t.From, To: t.From})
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
