package keeper

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain also plays the keeper and cgc, so that tests meet real processes.
func TestMain(m *testing.M) {
	switch {
	case filepath.Base(os.Args[0]) == "cgc":
		os.Exit(fakeCGC(os.Args[1:]))
	case len(os.Args) == 2 && os.Args[1] == "keeper":
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
		_ = os.WriteFile(inHome("keeper.pid"), fmt.Append(nil, os.Getpid()), 0o600)
		_ = Serve(ctx)
		stop()
	default:
		m.Run()
	}
}

func inHome(path string) string { return filepath.Join(os.Getenv("HOME"), path) }

const databaseFile = ".codegraphcontext/global/db/kuzudb"

type fakeIndex struct {
	At    time.Time
	Files []string
}

// fakeCGC locks its database as Kuzu does. It logs each call to ~/calls, fails
// with the text of ~/fail, and stalls in mid-index while ~/stall exists.
func fakeCGC(args []string) int {
	calls, _ := os.OpenFile(inHome("calls"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	fmt.Fprintln(calls, args[0]+os.Getenv("NEO4J_PASSWORD"))
	if args[0] == "--version" {
		fmt.Fprintln(os.Stderr, "CodeGraphContext 0.6.13")
		return 0
	}
	if text, err := os.ReadFile(inHome("fail")); err == nil {
		fmt.Println(string(text))
		return 1
	}
	_ = os.MkdirAll(filepath.Dir(inHome(databaseFile)), 0o700)
	db, _ := os.OpenFile(inHome(databaseFile), os.O_RDWR|os.O_CREATE, 0o600)
	defer db.Close()
	if syscall.FcntlFlock(db.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}) != nil {
		fmt.Println("Database Connection Error: IO exception: Could not set lock on file")
		return 1
	}
	indexes := map[string]fakeIndex{}
	_ = json.NewDecoder(db).Decode(&indexes)
	save := func() {
		raw, _ := json.Marshal(indexes)
		_, _ = db.WriteAt(raw, 0)
	}
	defer save() // Even a query rewrites the file.

	switch args[0] {
	case "mcp":
		fmt.Println("ready")
		_, _ = os.Stdin.Read(make([]byte, 1))
	case "index", "update":
		files, _ := filepath.Glob(filepath.Join(args[1], "*.py"))
		indexes[args[1]] = fakeIndex{time.Now().UTC(), files}
		save()
		fmt.Fprintln(calls, "written")
		for _, err := os.Stat(inHome("stall")); err == nil; _, err = os.Stat(inHome("stall")) {
			time.Sleep(10 * time.Millisecond)
		}
		fmt.Println("Total scanned files\nSuccessfully finished indexing\nSuccessfully re-indexed")
	case "query":
		_ = json.NewEncoder(os.Stdout).Encode(fakeRows(indexes, args[1]))
	}
	return 0
}

func fakeRows(indexes map[string]fakeIndex, cypher string) []map[string]any {
	rows := []map[string]any{}
	for root, index := range indexes {
		if !strings.Contains(cypher, "'"+root+"'") {
			continue
		}
		if strings.Contains(cypher, "count(") {
			return append(rows, map[string]any{"at": index.At, "files": len(index.Files)})
		}
		for _, path := range index.Files {
			rows = append(rows, map[string]any{"path": path})
		}
	}
	return rows
}
