package cgc

import (
	"context"
	"strings"
	"time"
)

// Sighting is what a probe saw of a workspace in the database.
type Sighting struct {
	Found bool
	// IndexedAt is the stamp of the run that last wrote the index.
	IndexedAt time.Time
	// Files counts the parsed files, which leaves out those known only by name.
	Files int
	// OnlyMain means that a linked worktree has no index, and its main checkout has.
	OnlyMain bool
}

// Probeable reports whether there is a database to ask. The error is why it
// should not be asked.
func (s Setup) Probeable() (bool, error) {
	if s.overruled() {
		return false, errOverruled
	}
	return !s.Untouched(), nil
}

// Probe looks the workspace up in its database.
func (s Setup) Probe(ctx context.Context, server *Server) (Sighting, error) {
	seen, err := sight(ctx, server, s.Root)
	if err != nil || seen.Found || s.Main == "" {
		return seen, err
	}
	main, err := sight(ctx, server, s.Main)
	return Sighting{OnlyMain: main.Found}, err
}

func sight(ctx context.Context, server *Server, root string) (Sighting, error) {
	rows, err := aboutFiles[struct {
		At    time.Time `json:"at"`
		Files *int      `json:"files"`
	}](ctx, server, root, "r.indexed_at AS at, count(f.language) AS files")
	switch {
	case err != nil || len(rows) == 0:
		return Sighting{}, err
	case rows[0].Files == nil:
		return Sighting{}, errGarbled
	}
	return Sighting{Found: true, IndexedAt: rows[0].At, Files: *rows[0].Files}, nil
}

// filesInGraph lists the workspace's File nodes by their relative paths.
func (s Setup) filesInGraph(ctx context.Context, server *Server) (files []string, err error) {
	// One row, as cgc caps their number.
	rows, err := aboutFiles[struct{ Files []string }](ctx, server, s.Root, "collect(f.path) AS files")
	for _, row := range rows {
		for _, path := range row.Files {
			files = append(files, strings.TrimPrefix(path, s.Root+"/"))
		}
	}
	return files, err
}

// aboutFiles asks for something of a repository r and its files f.
func aboutFiles[Row any](ctx context.Context, server *Server, root, what string) ([]Row, error) {
	var answer struct{ Results *[]Row }
	err := server.ask(ctx, Call{"execute_cypher_query", map[string]any{
		"cypher_query": "MATCH (r:Repository) WHERE r.path = $root OPTIONAL MATCH (f:File) WHERE f.path STARTS WITH $inside RETURN " + what,
		"params":       map[string]string{"root": root, "inside": root + "/"},
	}}, &answer)
	if err != nil {
		return nil, err
	} else if answer.Results == nil {
		return nil, errGarbled
	}
	return *answer.Results, nil
}
