package engine

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"agent-hud/internal/sqlite"
)

func TestADatabaseThatNoOneHasOpenIsReadWithoutLocks(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	wantRows := func(path string, meanwhile func()) {
		t.Helper()
		var rows int64
		check(view(path, func(db sqlite.DB) error {
			defer meanwhile()
			return db.Query("SELECT count(*) FROM t", func(row sqlite.Row) bool { rows = row.ColumnInt64(0); return true })
		}))
		if rows != 2 {
			t.Errorf("%s has %d rows", path, rows)
		}
	}
	live, left := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "left.db")
	owner, err := sqlite3.Open(live)
	check(err)
	check(owner.Exec("PRAGMA journal_mode=WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1), (2)"))
	if !inUse(live) {
		t.Error("an open database is not in use")
	}
	wantRows(live, func() {})
	for _, suffix := range []string{"", "-wal"} { // as an owner leaves them that is killed
		content, err := os.ReadFile(live + suffix)
		check(err)
		check(os.WriteFile(left+suffix, content, 0o600))
	}
	check(owner.Close())

	for _, path := range []string{live, left} {
		wantRows(path, func() {
			if _, err := os.Stat(path + "-shm"); err == nil {
				t.Errorf("%s got an index", path)
			}
			starting, err := sqlite3.Open("file:" + path + "?_pragma=busy_timeout(0)")
			check(err)
			check(starting.Exec("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"))
			check(starting.Close())
		})
	}
}
