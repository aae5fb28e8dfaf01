// Package project sees a workspace as cgc does, without running it: which database holds its graph,
// which files cgc parses, and what is saved about its index.
package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"path/filepath"
	"strings"

	"agent-hud/cgc"
	"agent-hud/cgc/client"
	"agent-hud/internal/regular"
	"agent-hud/workspace"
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

	Home string
	// HasLitePort means that the user has chosen a port for FalkorDB Lite.
	HasLitePort bool
	// Context is the name of the cgc context that an Isolated workspace has to itself.
	Context string
	// OwnDir is the directory of a database that no other workspace uses, or "" if the database is shared.
	OwnDir string
	// IgnoreDirs has the names of the directories that cgc skips, in lower case.
	IgnoreDirs []string
	// IgnoreFile is the .cgcignore of the context, which applies beside the project's.
	IgnoreFile string

	// perRepo means that cgc keeps each database inside its project.
	perRepo bool
	// settingsErr is why one of the settings files was not read.
	settingsErr error
}

// Resolve works out, without running cgc, where it would keep the graph of root.
func Resolve(root string, env cgc.Env) Setup {
	s := Setup{Root: root, Home: filepath.Join("/", env.Get("HOME"))}
	dir := filepath.Join(s.Home, settingsDir)
	settings, envErr := readDotenv(filepath.Join(dir, ".env"), s.Home)
	all, contextsErr := readContexts(dir)
	settings, s.settingsErr = append(settings, env...), cmp.Or(envErr, contextsErr)
	chosen := cmp.Or(settings.Get("CGC_RUNTIME_DB_TYPE"), env.Get("DEFAULT_DATABASE"))
	backend := strings.ToLower(cmp.Or(chosen, settings.Get("DEFAULT_DATABASE"), FalkorLite))

	var path string
	switch {
	case all.text("mode") == "per-repo":
		dir = filepath.Join(root, settingsDir)
		s.perRepo, s.OwnDir = true, dir
	case all.text("mode") == "named" && all.text("default_context") != "":
		name := all.text("default_context")
		named := all.get("contexts").get(name)
		dir = filepath.Join(dir, "contexts", name)
		backend = strings.ToLower(cmp.Or(chosen, named.text("database"), FalkorLite))
		path = cmp.Or(named.text("db_path"), filepath.Join(dir, "db", cmp.Or(named.text("database"), FalkorLite)))
		s.IgnoreFile = named.text("cgcignore_path")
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

// Isolated gives a linked worktree its own named context, and so its own database.
// That cannot be done with a database server, which has one graph for all contexts.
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

// WouldCreateDatabase reports that the workspace is to have a database of its own, which
// does not exist yet. Any run of cgc would create it.
func (s Setup) WouldCreateDatabase() bool {
	if s.perRepo && s.Database.Embedded() {
		return s.Database.Missing() // A repository can bring the directory with it.
	}
	return s.OwnDir != "" && !regular.Exists(s.OwnDir)
}

// hasLink reports a symlink in the project's settings directory, which could send cgc's writes elsewhere.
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
func (s Setup) Intrusive() bool { return s.perRepo && s.WouldCreateDatabase() }

// checkBackend fails if the project's files send cgc to another backend than the
// user's. We follow only the user, so our graph would not be the agent's.
func (s Setup) checkBackend() error {
	if !s.perRepo {
		return nil
	}
	own, err := readContexts(filepath.Join(s.Root, settingsDir))
	if wanted := own.text("database"); wanted != "" && !strings.EqualFold(wanted, s.Database.Backend) {
		return cgc.ErrBackendConflict
	}
	return err
}

// CanProbe reports whether there is a database to ask. The error is why it
// should not be asked.
func (s Setup) CanProbe() (bool, error) {
	_, err := s.ignores()
	if err = cmp.Or(err, s.checkBackend()); err != nil {
		return false, err
	} else if s.hasLink() {
		return false, cgc.ErrLinkInSettings
	}
	return !s.WouldCreateDatabase(), nil
}

// Of is the setup that a target's settings call for.
func Of(t client.Target) Setup {
	setup := Resolve(t.Root, t.Env)
	if setup.Main = workspace.MainCheckout(t.Root); t.Settings().Worktree.Mode == "isolate" {
		return setup.Isolated()
	}
	return setup
}
