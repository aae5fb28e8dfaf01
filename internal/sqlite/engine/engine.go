// Package engine links the library behind package sqlite. Import it for that effect.
package engine

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"agent-hud/internal/sqlite"
)

// busyTimeout bounds the wait while the database's owner opens or closes it. Otherwise,
// with a write-ahead log, readers and writers do not wait for each other.
const busyTimeout = 500 * time.Millisecond

func init() { //nolint:gochecknoinits // Two registrations, as in a database driver.
	sqlite.Engine = view
	vfs.Register(unlockedVFS, unlocked{vfs.Find("")})
}

func view(path string, read func(sqlite.DB) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // The library panics when it runs out of its memory.
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("read %s: %w", path, err)
		}
	}()
	if info, err := os.Stat(path); os.IsNotExist(err) {
		return nil
	} else if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	if path, err = filepath.EvalSymlinks(path); err != nil { // The log is beside the file itself.
		return err
	}
	address, begin := url.URL{Scheme: "file", Path: path}, "BEGIN"
	if !inUse(path) {
		// In this mode the log's index is in our own memory.
		address.RawQuery, begin = "vfs="+unlockedVFS, "PRAGMA locking_mode=EXCLUSIVE; PRAGMA temp_store=MEMORY; BEGIN"
	}
	conn, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	if err := errors.Join(err, conn.BusyTimeout(busyTimeout), conn.Exec(begin)); err != nil {
		return err
	}
	db := database{conn, map[string]*sqlite3.Stmt{}}
	defer db.closeStatements()
	return read(db)
}

type database struct {
	conn       *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
}

func (db database) Query(sql string, each func(sqlite.Row) bool, args ...any) (err error) {
	statement := db.statements[sql]
	if statement == nil {
		if statement, _, err = db.conn.Prepare(sql); err != nil {
			return err
		}
		db.statements[sql] = statement
	}
	for i, arg := range args {
		if number, ok := arg.(int64); ok {
			err = statement.BindInt64(i+1, number)
		} else {
			err = statement.BindText(i+1, fmt.Sprint(arg))
		}
		if err != nil {
			return err
		}
	}
	for more := true; more; {
		more = statement.Step() && each(statement)
	}
	return statement.Reset() // It returns the error of the last step.
}

func (db database) closeStatements() {
	for _, statement := range db.statements {
		_ = statement.Close()
	}
}
