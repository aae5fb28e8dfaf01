// Package sqlite reads other programs' SQLite databases. The library is slow to compile and too large
// for agent-hud-hook, so it is in the subpackage engine, which only a program that reads has to import.
package sqlite

import "errors"

// DB is a database as it was at one moment.
type DB interface {
	// Query calls each for every row, until it returns false. An argument is a string or an int64.
	Query(sql string, each func(Row) bool, args ...any) error
}

// Row is valid until the function that it was given to returns. So are its raw texts.
type Row interface {
	ColumnInt64(column int) int64
	ColumnText(column int) string
	ColumnRawText(column int) []byte
}

// Engine is set by importing the subpackage engine.
var Engine func(path string, read func(DB) error) error

// View calls read with the database at path, which it never changes. A missing one is not read, and is no error.
func View(path string, read func(DB) error) error {
	if Engine == nil {
		return errors.New("this program cannot read SQLite")
	}
	return Engine(path, read)
}
