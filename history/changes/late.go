package changes

import (
	"context"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"agent-hud/workspace/snapshot"
)

// How far a file's times may lag the clock, on file systems that keep fractions of a second and on those that do not.
const fineStampLag, coarseStampLag = 50 * time.Millisecond, 2 * time.Second

// repairLateStart replaces a first snapshot that came late. It takes the files that may have changed since the turn
// began from an earlier snapshot. The rest stay, so that edits between turns do not count as the agent's.
func repairLateStart(ctx context.Context, sessionID string, t *turn, earlier snapshot.ID) (snapshot.ID, error) {
	root := t.From.Root
	snapshots, err := openStore(sessionID, root)
	if err != nil {
		return "", err
	}
	files, err := snapshots.Diff(ctx, earlier, t.From.ID)
	if err != nil {
		return "", err
	}
	touched := func(path string) bool { return !untouchedSince(filepath.Join(root, path), t.Began) }
	back := map[string]snapshot.ID{}
	for _, file := range files {
		// Moving a directory does not touch the files in it, so only the old name shows when that was.
		if file.From != nil && (touched(*file.From) || touched(file.Path)) {
			back[*file.From], back[file.Path] = earlier, earlier
		} else if touched(file.Path) {
			back[file.Path] = earlier
		}
	}
	return snapshots.Overlay(ctx, t.From.ID, back)
}

// untouchedSince goes by the change time, which no program can set. A file that is gone goes by its directory.
func untouchedSince(path string, since time.Time) bool {
	var st unix.Stat_t
	for unix.Lstat(path, &st) != nil {
		if path == filepath.Dir(path) {
			return false
		}
		path = filepath.Dir(path)
	}
	changed, lag := time.Unix(st.Ctim.Unix()), fineStampLag
	if changed.Nanosecond() == 0 {
		lag = coarseStampLag
	}
	return changed.Add(lag).Before(since)
}
