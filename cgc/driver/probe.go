package driver

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"agent-hud/cgc"
)

// unfinished is the prefix of a repository's commit_hash while a run writes, and after one that was cut short.
const unfinished = "unfinished"

// Probe looks the workspace up in its database.
func (r Runner) Probe(ctx context.Context, server *Server) (seen cgc.Probe, err error) {
	params := map[string]string{"inside": r.Root + "/", "main": r.Main}
	projects, err := rows[struct {
		Root string
		At   time.Time
		Head string
	}](ctx, server, params, "MATCH (r:Repository) WHERE r.path STARTS WITH $inside OR $inside STARTS WITH r.path OR r.path = $main "+
		"RETURN r.path AS root, r.indexed_at AS at, r.commit_hash AS head")
	delete(params, "main")
	ours := "n.path STARTS WITH $inside"
	for i, p := range projects {
		nested := strings.HasPrefix(p.Root, r.Root+"/")
		switch {
		case p.Root == "":
			return cgc.Probe{}, cgc.ErrGarbled
		case p.Root == r.Root:
			seen.Found, seen.IndexedAt, seen.Unfinished = true, p.At, strings.HasPrefix(p.Head, unfinished)
		case nested && r.Ignores(p.Root, true):
			name := fmt.Sprint("other", i)
			params[name], ours = p.Root+"/", ours+" AND NOT n.path STARTS WITH $"+name
		case nested || strings.HasPrefix(r.Root, p.Root+"/"):
			seen.Overlaps = true
		}
		seen.OnlyMain = seen.OnlyMain || p.Root == r.Main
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
			return cgc.Probe{}, cmp.Or(err, error(cgc.ErrGarbled))
		}
		*count = counted[0].Count
	}
	return seen, nil
}

// filesInGraph lists the workspace's File nodes by their relative paths.
func (r Runner) filesInGraph(ctx context.Context, server *Server) (files []string, err error) {
	// One row, as cgc caps their number.
	found, err := rows[struct{ Files []string }](ctx, server, map[string]string{"inside": r.Root + "/"},
		"MATCH (n:File) WHERE n.path STARTS WITH $inside RETURN collect(n.path) AS files")
	for _, row := range found {
		for _, path := range row.Files {
			files = append(files, strings.TrimPrefix(path, r.Root+"/"))
		}
	}
	return files, err
}

func rows[Row any](ctx context.Context, server *Server, params map[string]string, cypher string) ([]Row, error) {
	var answer struct{ Results *[]Row }
	err := server.ask(ctx, cgc.Call{Name: "execute_cypher_query", Arguments: map[string]any{"cypher_query": cypher, "params": params}}, &answer)
	if err != nil {
		return nil, err
	} else if answer.Results == nil {
		return nil, cgc.ErrGarbled
	}
	return *answer.Results, nil
}
