package snapshot

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/internal/regular"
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
	var names, withCRLF []string
	for _, f := range files {
		names = append(names, f.name)
		if content, _ := regular.Read(filepath.Join(r.root, f.path), MaxFileSize); bytes.Contains(content, []byte("\r\n")) {
			withCRLF = append(withCRLF, f.name)
		}
	}
	if err := hashFiles(ctx, repo, incoming, names, ids); err != nil {
		return nil, err
	}
	verbatim, err := committedWithCRLF(ctx, repo, withCRLF)
	if err != nil {
		return nil, err
	}
	if err := hashFiles(ctx, repo, incoming, verbatim, ids, "--no-filters"); err != nil {
		return nil, err
	}
	for _, id := range ids {
		r.objects.adopt(incoming, id)
	}
	return ids, r.objects.err
}

// committedWithCRLF picks the files that have CRLF in the index too. git add leaves their line ends alone, but
// hash-object does not look there.
func committedWithCRLF(ctx context.Context, repo *git.Repo, names []string) (picked []string, _ error) {
	for some := range slices.Chunk(names, maxNames) {
		args := append([]string{"ls-files", "--eol", "-z", "--"}, some...)
		out, err := repo.Run(ctx, git.Command{Args: args, Env: []string{"GIT_LITERAL_PATHSPECS=1"}})
		if err != nil {
			return nil, err
		}
		for _, line := range git.Entries(out) {
			if info, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(info, "i/crlf") || strings.HasPrefix(info, "i/mixed") {
				picked = append(picked, name)
			}
		}
	}
	return picked, nil
}

// hashFiles writes the named files' objects to dir, and their ids to ids.
func hashFiles(ctx context.Context, repo *git.Repo, dir string, names []string, ids map[string]string, options ...string) error {
	if len(names) == 0 {
		return nil
	}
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
		return fmt.Errorf("%w: %w", errStoringFiles, err)
	}
	for i, id := range strings.Fields(out) {
		ids[names[i]] = id
	}
	return nil
}
