package project

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"agent-hud/internal/regular"

	"golang.org/x/sys/unix"
)

// The backends that live in a file. Any other is a server of the user's.
const (
	FalkorLite = "falkordb"
	kuzu       = "kuzudb"
	ladybug    = "ladybugdb"
)

// Database is where cgc is set to keep a graph. Its methods look at it from
// outside: they run no cgc and take no lock.
type Database struct {
	Backend string
	Path    string // empty for a server
}

// Use says who else has an embedded database open.
type Use struct {
	// Locked means that one process has it and no other can open it.
	Locked bool
	// Holder is that process, or 0 if the kernel does not name it.
	Holder int
	// Shared means that FalkorDB Lite is running and admits more clients.
	Shared bool
}

// Embedded reports that cgc's processes open the database themselves.
func (d Database) Embedded() bool { return d.Backend == FalkorLite || d.locking() }

// Lite reports FalkorDB Lite, which runs for as long as the cgc that started
// it, whoever has attached since.
func (d Database) Lite() bool { return d.Actual().Backend == FalkorLite }

// FellBack reports that cgc is set to FalkorDB Lite and has made a locking database instead.
func (d Database) FellBack() bool { return d.Actual().Backend != d.Backend }

// Exclusive reports a database that admits one process.
func (d Database) Exclusive() bool { return d.Actual().locking() }

// Missing reports an embedded database of which there is no trace.
func (d Database) Missing() bool {
	d = d.Actual()
	return d.Embedded() && !regular.Exists(d.Path) && (d.locking() || !regular.Exists(d.socket()))
}

func (d Database) locking() bool { return d.Backend == kuzu || d.Backend == ladybug }

// Actual is the database that cgc really uses. Where FalkorDB Lite, the
// default, is not installed or cannot run, cgc quietly takes a locking one: beside
// it, or in its place if the user chose the path.
func (d Database) Actual() Database {
	if d.Backend == FalkorLite && hasBytesAt(d.Path, 0, "KUZU") {
		return Database{kuzu, d.Path}
	}
	if d.Backend != FalkorLite || regular.Exists(d.Path) || regular.Exists(d.socket()) {
		return d
	}
	for _, backend := range []string{kuzu, ladybug} {
		if beside := filepath.Join(filepath.Dir(d.Path), backend); regular.Exists(beside) {
			return Database{backend, beside}
		}
	}
	return d
}

func (d Database) socket() string { return filepath.Join(filepath.Dir(d.Path), "falkordb.sock") }

// Use reports who has the database open now.
func (d Database) Use() Use {
	switch d = d.Actual(); {
	case d.locking():
		file, err := os.OpenFile(d.Path, os.O_RDONLY|unix.O_NONBLOCK, 0)
		if err != nil {
			return Use{}
		}
		defer file.Close()
		lock := unix.Flock_t{Type: unix.F_WRLCK}
		if unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) != nil || lock.Type == unix.F_UNLCK {
			return Use{}
		}
		return Use{Locked: true, Holder: max(0, int(lock.Pid))}
	case d.Embedded():
		conn, err := net.DialTimeout("unix", d.socket(), time.Second)
		if err != nil {
			return Use{}
		}
		_ = conn.Close()
		return Use{Shared: true}
	}
	return Use{}
}

// Revision changes whenever the database is written. It is empty when files
// cannot tell: for a server, and for a database that does not exist.
func (d Database) Revision() string {
	if d = d.Actual(); !d.Embedded() || !regular.Exists(d.Path) {
		return ""
	}
	return revision(d.Path) + revision(d.Path+".wal")
}

func revision(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d@%d;", info.Size(), info.ModTime().UnixNano())
}

// DamagedSnapshot reports that FalkorDB Lite's file does not begin and end as a Redis snapshot does.
func (d Database) DamagedSnapshot() bool {
	const checksum = 8
	info, err := os.Stat(d.Path)
	return err == nil && (!hasBytesAt(d.Path, 0, "REDIS") || !hasBytesAt(d.Path, info.Size()-checksum-1, "\xff"))
}

func hasBytesAt(path string, offset int64, magic string) bool {
	file, _, err := regular.Open(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer file.Close()
	found := make([]byte, len(magic))
	n, _ := file.ReadAt(found, offset)
	return string(found[:n]) == magic
}
