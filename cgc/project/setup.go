// Package project sees a workspace as cgc does, without running it: which database holds its graph,
// which files cgc parses, and what is saved about its index.
package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/workspace"

	"github.com/goccy/go-yaml"
)

const (
	settingsDir       = ".codegraphcontext"
	defaultIgnoreDirs = "node_modules,venv,.venv,env,.env,dist,build,target,out,.git,.idea,.vscode,__pycache__"
)

// Setup is what the user's own cgc settings mean for one workspace.
type Setup struct {
	Root     string
	Database Database
	// Main is the main checkout, if Root is a linked git worktree.
	Main string
	// AllowedRoots is where the user lets cgc's tools reach, beside an agent's own directory.
	AllowedRoots []string

	Home        string
	perRepo     bool
	HasLitePort bool   // the user has chosen one
	Context     string // the name of an Isolated workspace's own
	OwnDir      string // holds a database that is this workspace's alone
	IgnoreDirs  []string
	IgnoreFile  string // the context's own .cgcignore
}

// contexts is cgc's config.yaml: the user's, or with only Database a project's.
type contexts struct {
	Mode     string `yaml:"mode"`
	Default  string `yaml:"default_context"`
	Database string `yaml:"database"`
	Named    map[string]struct {
		Database   string `yaml:"database"`
		Path       string `yaml:"db_path"`
		IgnoreFile string `yaml:"cgcignore_path"`
	} `yaml:"contexts"`
}

// Resolve works out, without running cgc, where it would keep the graph of root.
func Resolve(root string, env cgc.Env) Setup {
	s := Setup{Root: root, Home: filepath.Join("/", env.Get("HOME"))}
	dir := filepath.Join(s.Home, settingsDir)
	settings := append(readDotenv(filepath.Join(dir, ".env")), env...)
	chosen := cmp.Or(settings.Get("CGC_RUNTIME_DB_TYPE"), env.Get("DEFAULT_DATABASE"))
	backend := strings.ToLower(cmp.Or(chosen, settings.Get("DEFAULT_DATABASE"), FalkorLite))

	var path string
	switch all := readContexts(dir); {
	case all.Mode == "per-repo":
		dir = filepath.Join(root, settingsDir)
		s.perRepo, s.OwnDir = true, dir
	case all.Mode == "named" && all.Default != "":
		named := all.Named[all.Default]
		dir = filepath.Join(dir, "contexts", all.Default)
		backend = strings.ToLower(cmp.Or(chosen, named.Database, FalkorLite))
		path = cmp.Or(named.Path, filepath.Join(dir, "db", cmp.Or(named.Database, FalkorLite)))
		s.IgnoreFile = named.IgnoreFile
	default:
		// cgc honours this setting only below its own directory.
		if custom := settings.Get("FALKORDB_PATH"); backend == FalkorLite && strings.HasPrefix(custom, dir) {
			path = custom
		}
		dir = filepath.Join(dir, "global")
	}
	s.IgnoreFile = cmp.Or(s.IgnoreFile, filepath.Join(dir, ".cgcignore"))
	s.HasLitePort = settings.Get("FALKORDB_PORT") != ""
	s.AllowedRoots = filepath.SplitList(settings.Get("CGC_ALLOWED_ROOTS"))
	s.Database = Database{Backend: backend}
	if s.Database.Embedded() {
		s.Database.Path = cmp.Or(settings.Get("CGC_RUNTIME_DB_PATH"), path, filepath.Join(dir, "db", backend))
	}
	for name := range strings.SplitSeq(cmp.Or(settings.Get("IGNORE_DIRS"), defaultIgnoreDirs), ",") {
		s.IgnoreDirs = append(s.IgnoreDirs, strings.ToLower(strings.TrimSpace(name)))
	}
	return s
}

// Isolated gives a linked worktree a named context, and so a database, of its
// own. A server has one graph whatever the context.
func (s Setup) Isolated() Setup {
	if s.Main == "" || s.perRepo || !s.Database.Embedded() {
		return s
	}
	sum := sha256.Sum256([]byte(s.Root))
	s.Context = "wt-" + hex.EncodeToString(sum[:4])
	s.OwnDir = filepath.Join(s.Home, settingsDir, "contexts", s.Context)
	s.Database.Path = filepath.Join(s.OwnDir, "db", s.Database.Backend)
	s.IgnoreFile = filepath.Join(s.OwnDir, ".cgcignore")
	return s
}

// Untouched reports that the workspace is to have a database of its own, which
// any run of cgc would create.
func (s Setup) Untouched() bool {
	if s.perRepo && s.Database.Embedded() {
		return s.Database.Missing() // A repository can bring the directory with it.
	}
	return s.OwnDir != "" && !exists(s.OwnDir)
}

// hasLink reports a link by which a repository would have its database written elsewhere.
func (s Setup) hasLink() (found bool) {
	if s.perRepo {
		_ = filepath.WalkDir(s.OwnDir, func(_ string, entry fs.DirEntry, err error) error {
			found = found || err == nil && entry.Type() == fs.ModeSymlink
			return err
		})
	}
	return found
}

// Intrusive reports that a first index would put cgc's directory into the project.
func (s Setup) Intrusive() bool { return s.perRepo && s.Untouched() }

// backendConflict reports that the project's files send cgc to another backend than
// the user's. We follow only the user, so our graph would not be the agent's.
func (s Setup) backendConflict() bool {
	if !s.perRepo {
		return false
	}
	wanted := readContexts(filepath.Join(s.Root, settingsDir)).Database
	return wanted != "" && !strings.EqualFold(wanted, s.Database.Backend)
}

// readContexts gives the defaults for a file that it cannot read, as cgc does.
func readContexts(dir string) contexts {
	var c contexts
	if yaml.Unmarshal([]byte(readText(filepath.Join(dir, "config.yaml"))), &c) != nil {
		return contexts{}
	}
	return c
}

func readDotenv(path string) cgc.Env {
	var env cgc.Env
	for line := range strings.Lines(readText(path)) {
		if name, value, ok := strings.Cut(strings.TrimPrefix(line, "export "), "="); ok {
			env = append(env, strings.TrimSpace(name)+"="+strings.Trim(value, " \t\r\n\"'"))
		}
	}
	return env
}

// readText is the content of a settings file, or "". A repository may make
// such a name a link to a pipe or a device.
func readText(path string) string {
	const limit = 4 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

// CanProbe reports whether there is a database to ask. The error is why it
// should not be asked.
func (s Setup) CanProbe() (bool, error) {
	if s.backendConflict() {
		return false, cgc.ErrBackendConflict
	} else if s.hasLink() {
		return false, cgc.ErrLinkInSettings
	}
	return !s.Untouched(), nil
}

// Of is the setup that a target's settings call for.
func Of(t client.Target) Setup {
	setup := Resolve(t.Root, t.Env)
	if setup.Main = workspace.MainCheckout(t.Root); t.Settings().Worktree.Mode == "isolate" {
		return setup.Isolated()
	}
	return setup
}
