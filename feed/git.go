package feed

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-hud/internal/watch"
	"agent-hud/workspace/git"
)

// A tree that cannot be watched whole is polled, for at most a thirtieth of the time.
const shortestGitPoll, gitPollPerWork = 2 * time.Second, 30

// followGit keeps a workspace's git status and watches current, until ctx ends.
func (f *feed) followGit(ctx context.Context, w *workspaceState, reread chan struct{}) {
	poll := time.AfterFunc(shortestGitPoll, func() { watch.Nudge(reread) })
	defer poll.Stop()
	var lastResult string
	var lastPaths []string
	runThrottled(ctx, reread, func() {
		poll.Stop()
		began := time.Now()
		status, sources, err := git.ReadWithSources(ctx, w.root)
		if sources.Partial {
			poll.Reset(max(shortestGitPoll, gitPollPerWork*time.Since(began)))
		}
		slices.Sort(sources.Paths)
		result := fmt.Sprint(status, err, sources.Partial)
		if result == lastResult && slices.Equal(sources.Paths, lastPaths) {
			return // A post would draw a frame.
		}
		lastResult, lastPaths = result, sources.Paths
		f.post(ctx, func() {
			f.watches.Watch(treeChanged, sources.Paths...)
			w.git, w.gitPolled = gitResult{status, err}, sources.Partial
		})
	})
}
