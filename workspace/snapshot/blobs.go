package snapshot

import (
	"context"
	"fmt"
	"os"
	"strings"

	"agent-hud/workspace/git"
)

// store has git write files to the store, with line ends as it would commit them. It returns their objects by name.
func (r *recorder) store(ctx context.Context, repo *git.Repo, files []file) (map[string]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	// Objects go to a directory of their own first, which shows which of them are new.
	incoming, err := os.MkdirTemp(r.dir, "tmp")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(incoming)
	ids := map[string]string{}
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	if err := hashFiles(ctx, repo, incoming, names, ids); err != nil {
		return nil, err
	}
	for _, id := range ids {
		r.objects.adopt(incoming, id)
	}
	return ids, r.objects.err
}

// hashFiles writes the named files' objects to dir, and their ids to ids.
func hashFiles(ctx context.Context, repo *git.Repo, dir string, names []string, ids map[string]string, options ...string) error {
	var input strings.Builder
	for _, name := range names {
		input.WriteString(git.Quote(name) + "\n")
	}
	out, err := repo.Run(ctx, git.Command{
		Args:     append([]string{"hash-object", "-w", "--stdin-paths"}, options...),
		Settings: []string{"core.safecrlf=false", "core.fsync=none", "core.sharedRepository=0600", "core.bigFileThreshold=1g"},
		Env:      []string{"GIT_OBJECT_DIRECTORY=" + dir},
		Stdin:    strings.NewReader(input.String()),
	})
	if err != nil {
		return fmt.Errorf("%w: %w", errUnsteady, err)
	}
	for i, id := range strings.Fields(out) {
		ids[names[i]] = id
	}
	return nil
}
