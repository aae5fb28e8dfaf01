package git

import (
	"context"
	"fmt"
	"strings"

	"agent-hud/session"
	"agent-hud/workspace"
)

// Status is the state of a work tree.
type Status struct {
	// Branch is the short commit id when HEAD is detached.
	Branch  string `json:"branch"`
	Changed int    `json:"changed"`
	// MaybeChanged counts further files that were touched, and that only their filter could compare.
	MaybeChanged int `json:"maybe_changed,omitempty"`
	Ahead        int `json:"ahead"`
	Behind       int `json:"behind"`
}

// Read returns the status of the workspace at root, and nil if it is not a
// checkout that may be scanned.
func Read(ctx context.Context, root string) (*Status, error) {
	if !scannable(root) || !workspace.IsCheckout(root) {
		return nil, nil
	}
	repo, err := Open(ctx, root)
	if err != nil {
		return nil, err
	}
	status, _, err := repo.status(ctx)
	return status, err
}

func scannable(root string) bool { return root != "" && !workspace.TooBroad(root) }

// status also returns the short names of the branch and its upstream.
func (r *Repo) status(ctx context.Context) (_ *Status, branches []string, _ error) {
	entries, err := r.list(ctx, "status", "--porcelain=v2", "--branch", "--no-renames", "-z")
	if err != nil {
		return nil, nil, err
	}
	var status Status
	var commit string
	var edited []string
	for _, entry := range entries {
		if id, ok := strings.CutPrefix(entry, "# branch.oid "); ok {
			commit = id[:min(7, len(id))]
		} else if head, ok := strings.CutPrefix(entry, "# branch.head "); ok {
			status.Branch, branches = session.Label(head), append(branches, head)
		} else if upstream, ok := strings.CutPrefix(entry, "# branch.upstream "); ok {
			branches = append(branches, upstream)
		} else if counts, ok := strings.CutPrefix(entry, "# branch.ab "); ok {
			_, _ = fmt.Sscanf(counts, "+%d -%d", &status.Ahead, &status.Behind)
		} else if !strings.HasPrefix(entry, "#") {
			status.Changed++
			if path, ok := onlyContentDiffers(entry); ok {
				edited = append(edited, path)
			}
		}
	}
	if status.Branch == "(detached)" {
		status.Branch = commit
	}
	if status.MaybeChanged, err = r.countUnsure(ctx, edited); err != nil {
		return nil, nil, err
	}
	status.Changed -= status.MaybeChanged
	return &status, branches, nil
}

// onlyContentDiffers returns the path of a status entry whose sole change is unstaged content.
func onlyContentDiffers(entry string) (path string, ok bool) {
	fields := strings.SplitN(entry, " ", 9)
	if len(fields) < 9 || fields[0] != "1" {
		return "", false
	}
	change, submodule, indexMode, diskMode := fields[1], fields[2], fields[4], fields[5]
	return fields[8], change == ".M" && indexMode == diskMode && (submodule == "N..." || submodule == "S.M.")
}

// countUnsure counts the paths that may differ only because their filter did not run.
func (r *Repo) countUnsure(ctx context.Context, paths []string) (n int, _ error) {
	var files []string
	for _, path := range paths {
		if sub := r.submodules[path]; sub == nil {
			files = append(files, path)
		} else if status, _, err := sub.status(ctx); err != nil {
			return 0, err
		} else if status.Changed == 0 {
			n++
		}
	}
	filtered, err := r.withFilter(ctx, files)
	return n + len(filtered), err
}
