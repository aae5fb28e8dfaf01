package cgc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Querier answers read-only Cypher with a JSON array of rows.
type Querier interface {
	Query(ctx context.Context, cypher string) ([]byte, error)
}

// Query is Querier by way of the command line.
func (r Runner) Query(ctx context.Context, cypher string) ([]byte, error) {
	out, err := r.run(ctx, r.Timeouts.Query, readerGrace, "query", cypher)
	if err != nil {
		return nil, err
	}
	// The array starts a line, after the start-up chatter.
	_, rest, _ := strings.Cut("\n"+out.stdout, "\n[")
	var rows json.RawMessage
	if json.NewDecoder(strings.NewReader("["+rest)).Decode(&rows) != nil {
		return nil, errGarbled.with(out.lastWords())
	}
	return rows, nil
}

// Sighting is what a probe saw of a workspace in the database.
type Sighting struct {
	Found bool
	// IndexedAt is when the run that made the index began.
	IndexedAt time.Time
	// Files counts the parsed files, which leaves out those known only by name.
	Files int
}

// Probe looks the workspace up in its database.
func (s Setup) Probe(ctx context.Context, db Querier) (Sighting, error) {
	switch {
	case s.untouched():
		return Sighting{}, nil
	case s.overruled():
		return Sighting{}, errOverruled
	}
	rows, err := ask[struct {
		At    time.Time `json:"at"`
		Files *int      `json:"files"`
	}](ctx, db, s.matchFiles()+" RETURN r.indexed_at AS at, count(f.language) AS files")
	switch {
	case err != nil || len(rows) == 0:
		return Sighting{}, err
	case rows[0].Files == nil:
		return Sighting{}, errGarbled
	}
	return Sighting{Found: true, IndexedAt: rows[0].At, Files: *rows[0].Files}, nil
}

// filesInGraph lists the workspace's File nodes by their relative paths.
func (s Setup) filesInGraph(ctx context.Context, db Querier) (map[string]bool, error) {
	// cgc prints rows as console markup, which eats "[id]" and ":smile:". No
	// path holds "//", so that can stand in for them.
	dialects := []string{
		`replace(replace(f.path, '[', '//('), ':', '//;')`,
		`regexp_replace(regexp_replace(f.path, '\\[', '//(', 'g'), ':', '//;', 'g')`,
	}
	if s.Database.Actual().locking() {
		slices.Reverse(dialects)
	}
	type row struct {
		Path string `json:"path"`
	}
	rows, err := ask[row](ctx, db, s.matchFiles()+" RETURN "+dialects[0]+" AS path")
	if errors.Is(err, errFailed) { // The file of a backend that is no longer installed misled us.
		rows, err = ask[row](ctx, db, s.matchFiles()+" RETURN "+dialects[1]+" AS path")
	}
	files := make(map[string]bool, len(rows))
	restore := strings.NewReplacer("///(", "/[", "///;", "/:", "//(", "[", "//;", ":")
	for _, row := range rows {
		files[strings.TrimPrefix(restore.Replace(row.Path), s.Root+"/")] = true
	}
	return files, err
}

func (s Setup) matchFiles() string {
	return fmt.Sprintf("MATCH (r:Repository) WHERE r.path = %s OPTIONAL MATCH (f:File) WHERE f.path STARTS WITH %s",
		literal(s.Root), literal(s.Root+"/"))
}

// literal quotes text for Cypher: cgc has no way to pass a parameter.
func literal(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

func ask[Row any](ctx context.Context, db Querier, cypher string) ([]Row, error) {
	raw, err := db.Query(ctx, cypher)
	if err != nil {
		return nil, err
	}
	var rows []Row
	if err := json.Unmarshal(raw, &rows); err != nil {
		return nil, errGarbled.with(err.Error())
	}
	return rows, nil
}

// Analyze runs `cgc analyze` and returns its answer. Paths among args are
// taken from dir.
func (r Runner) Analyze(ctx context.Context, dir string, args []string) (string, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		isPath := strings.ContainsAny(arg, "./") || i > 0 && args[i-1] == "dead-code"
		if path := filepath.Join(dir, arg); isPath && exists(path) {
			args[i], _ = filepath.EvalSymlinks(path)
		}
	}
	out, err := r.run(ctx, r.Timeouts.Query, readerGrace, append([]string{"analyze"}, args...)...)
	return strings.TrimSpace(withoutChatter(out.stderr) + withoutChatter(out.stdout)), err
}

// LeavesTheGate reports an option of `cgc analyze` that opens a browser, or
// turns to a database that the gate says nothing about.
func LeavesTheGate(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"--visual", "--viz", "-V", "--context", "-c"}, name)
}
