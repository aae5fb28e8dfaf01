// Package cgctest plays cgc in tests, for the faults and the timings that the real one will not
// produce on demand. Only tests import it.
//
// It locks its database as Kuzu does, and logs each call to ~/calls. Files in
// the home directory steer it:
//
//	fail    it prints this and exits 1
//	trouble it does this on a query: hang, crash or babble
//	stall   a run stops halfway while this exists
//	plain   its server lacks the driver's tools
//	spy     at each step of a run, the files that this lists are copied to one line of ~/spied
package cgctest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Database is its one database, below the home directory.
const Database = ".codegraphcontext/global/db/kuzudb"

type object = map[string]any

type index struct {
	At    time.Time
	Files map[string]string // the text of each, by relative path
}

type cgc struct {
	db      *os.File
	indexes map[string]index
	running string // the root of the run under way
}

func inHome(name string) string { return filepath.Join(os.Getenv("HOME"), name) }

func steered(name string) (string, bool) {
	text, err := os.ReadFile(inHome(name))
	return string(text), err == nil
}

func stalled() bool {
	_, stall := steered("stall")
	time.Sleep(5 * time.Millisecond)
	return stall
}

func log(text string) { appendLine("calls", text) }

func appendLine(name, text string) {
	if file, err := os.OpenFile(inHome(name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintln(file, text)
		_ = file.Close()
	}
}

func spy() {
	if paths, on := steered("spy"); on {
		var copies []byte
		for path := range strings.SplitSeq(paths, "\n") {
			content, _ := os.ReadFile(path)
			copies = append(copies, content...)
		}
		appendLine("spied", string(copies))
	}
}

// Main is the program.
func Main(args []string) int {
	log(args[0] + os.Getenv("NEO4J_PASSWORD"))
	if args[0] == "--version" {
		fmt.Fprintln(os.Stderr, "CodeGraphContext 0.6.13")
		return 0
	}
	if text, fail := steered("fail"); fail {
		fmt.Println(text)
		return 1
	}
	if args[0] == "doctor" {
		for stalled() {
		}
		fmt.Print(strings.Repeat("Checked, with password=hunter22\n", 1000))
		return 0
	}
	_ = os.MkdirAll(filepath.Dir(inHome(Database)), 0o700)
	c := cgc{indexes: map[string]index{}}
	c.db, _ = os.OpenFile(inHome(Database), os.O_RDWR|os.O_CREATE, 0o600)
	if syscall.FcntlFlock(c.db.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}) != nil {
		fmt.Println("Database Connection Error: IO exception: Could not set lock on file")
		return 1
	}
	_ = json.NewDecoder(c.db).Decode(&c.indexes)
	defer c.save() // Even a query rewrites the file.

	switch args[0] {
	case "mcp":
		fmt.Println("ready")
		c.serve()
	case "index", "update":
		c.write(args[1], nil)
		c.stamp(args[1])
		fmt.Println("Total scanned files\nSuccessfully finished indexing\nSuccessfully re-indexed")
	}
	return 0
}

func (c *cgc) save() {
	raw, _ := json.Marshal(c.indexes) //nolint:errchkjson // Only strings and times.
	_, _ = c.db.WriteAt(raw, 0)
}

// write reads the changed files, or with none given all. It has no grammar for Lisp.
func (c *cgc) write(root string, changed []string) {
	spy()
	defer spy()
	ix := c.indexes[root]
	if changed == nil {
		paths, _ := filepath.Glob(filepath.Join(root, "*.py"))
		for _, path := range paths {
			changed = append(changed, filepath.Base(path))
		}
		ix.Files = map[string]string{}
		log("full run")
	} else {
		log("incremental run")
	}
	for _, name := range changed {
		if text, err := os.ReadFile(filepath.Join(root, name)); err == nil && filepath.Ext(name) == ".py" {
			ix.Files[name] = string(text)
		} else {
			delete(ix.Files, name)
		}
	}
	c.indexes[root] = ix
	c.save()
	log("written")
}

func (c *cgc) stamp(root string) {
	defer spy()
	c.indexes[root] = index{time.Now().UTC(), c.indexes[root].Files}
	c.save()
}

type arguments struct {
	Root     string
	Changed  []string
	Prime    bool
	RepoPath string `json:"repo_path"`
	Cypher   string `json:"cypher_query"`
	Params   struct{ Inside string }
}

func (c *cgc) serve() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var req struct {
			ID     *int
			Method string
			Params struct {
				Name      string
				Arguments arguments
			}
		}
		if json.Unmarshal(lines.Bytes(), &req) != nil || req.ID == nil {
			continue
		}
		result := object{"tools": c.tools()}
		if req.Method == "tools/call" {
			text, _ := json.Marshal(c.call(req.Params.Name, req.Params.Arguments)) //nolint:errchkjson // As above.
			result = object{"content": []object{{"type": "text", "text": string(text)}}}
		}
		_ = json.NewEncoder(os.Stdout).Encode(object{"jsonrpc": "2.0", "id": req.ID, "result": result})
	}
}

func (c *cgc) tools() []object {
	tools := []object{{"name": "find_code", "inputSchema": object{"type": "object"}}}
	if _, plain := steered("plain"); !plain {
		tools = append(tools, object{"name": "agent_hud_refresh", "inputSchema": object{"type": "object"}})
	}
	return tools
}

func (c *cgc) call(tool string, args arguments) object {
	switch tool {
	case "agent_hud_refresh":
		if !args.Prime {
			c.running = args.Root
			c.write(args.Root, args.Changed)
		}
		return object{}
	case "agent_hud_progress":
		if stalled() {
			return object{"running": true, "done": 1, "total": 2}
		}
		c.stamp(c.running)
		return object{"files": slices.Collect(maps.Keys(c.indexes[c.running].Files))}
	case "execute_cypher_query":
		log("probe")
		return object{"results": c.rows(strings.TrimSuffix(args.Params.Inside, "/"), args.Cypher)}
	}
	switch trouble, _ := steered("trouble"); trouble {
	case "hang":
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "crash":
		fmt.Fprintln(os.Stderr, "Segmentation fault")
		os.Exit(139)
	case "babble":
		fmt.Print(strings.Repeat("{[ \x1b[2J nonsense\n", 100_000))
	}
	return object{"success": true, "results": c.indexes[args.RepoPath].Files}
}

func (c *cgc) rows(root, cypher string) []object {
	ix, found := c.indexes[root]
	switch {
	case !found:
		return []object{}
	case strings.Contains(cypher, "Repository"):
		return []object{{"root": root, "at": ix.At}}
	case strings.Contains(cypher, "count("):
		return []object{{"count": len(ix.Files)}}
	}
	var paths []string
	for name := range ix.Files {
		paths = append(paths, filepath.Join(root, name))
	}
	return []object{{"files": paths}}
}
