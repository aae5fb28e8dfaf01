package cgc

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
)

// Sighting is what a probe saw of a workspace in the database.
type Sighting struct {
	Found bool
	// IndexedAt is the stamp of the run that last wrote the index.
	IndexedAt time.Time
	Size
	// OnlyMain means that a linked worktree has no index, and its main checkout has.
	OnlyMain bool
	// Overlaps means that another indexed project lies inside this one, or around it.
	Overlaps bool
}

// Size shows a graph that has changed and kept its stamp: one that cgc is
// writing, or that lost something to an overlapping project.
type Size struct {
	// Files counts the parsed files, which leaves out those known only by name.
	Files int `json:"files"`
	Calls int `json:"calls"`
}

// Probeable reports whether there is a database to ask. The error is why it
// should not be asked.
func (s Setup) Probeable() (bool, error) {
	if s.overruled() {
		return false, errOverruled
	} else if s.misled() {
		return false, errMisled
	}
	return !s.Untouched(), nil
}

// Probe looks the workspace up in its database.
func (s Setup) Probe(ctx context.Context, server *Server) (seen Sighting, err error) {
	params := map[string]string{"inside": s.Root + "/", "main": s.Main}
	projects, err := rows[struct {
		Root string
		At   time.Time
	}](ctx, server, params, "MATCH (r:Repository) WHERE r.path STARTS WITH $inside OR $inside STARTS WITH r.path OR r.path = $main "+
		"RETURN r.path AS root, r.indexed_at AS at")
	delete(params, "main")
	ours := "n.path STARTS WITH $inside"
	for i, p := range projects {
		inner, nested := strings.CutPrefix(p.Root, s.Root+"/")
		switch {
		case p.Root == "":
			return Sighting{}, errGarbled
		case p.Root == s.Root:
			seen.Found, seen.IndexedAt = true, p.At
		case nested && s.ignores().ignored(inner, true):
			name := fmt.Sprint("other", i)
			params[name], ours = p.Root+"/", ours+" AND NOT n.path STARTS WITH $"+name
		case nested || strings.HasPrefix(s.Root, p.Root+"/"):
			seen.Overlaps = true
		}
		seen.OnlyMain = seen.OnlyMain || p.Root == s.Main
	}
	if err != nil || !seen.Found {
		return seen, err
	}
	for count, cypher := range map[*int]string{
		&seen.Files: "MATCH (n:File) WHERE " + ours + " RETURN count(n.language) AS count",
		&seen.Calls: "MATCH (n)-[c:CALLS]->() WHERE " + ours + " RETURN count(c) AS count",
	} {
		counted, err := rows[struct{ Count int }](ctx, server, params, cypher)
		if err != nil || len(counted) != 1 {
			return Sighting{}, cmp.Or(err, error(errGarbled))
		}
		*count = counted[0].Count
	}
	return seen, nil
}

// filesInGraph lists the workspace's File nodes by their relative paths.
func (s Setup) filesInGraph(ctx context.Context, server *Server) (files []string, err error) {
	// One row, as cgc caps their number.
	found, err := rows[struct{ Files []string }](ctx, server, map[string]string{"inside": s.Root + "/"},
		"MATCH (n:File) WHERE n.path STARTS WITH $inside RETURN collect(n.path) AS files")
	for _, row := range found {
		for _, path := range row.Files {
			files = append(files, strings.TrimPrefix(path, s.Root+"/"))
		}
	}
	return files, err
}

func rows[Row any](ctx context.Context, server *Server, params map[string]string, cypher string) ([]Row, error) {
	var answer struct{ Results *[]Row }
	err := server.ask(ctx, Call{"execute_cypher_query", map[string]any{"cypher_query": cypher, "params": params}}, &answer)
	if err != nil {
		return nil, err
	} else if answer.Results == nil {
		return nil, errGarbled
	}
	return *answer.Results, nil
}
