package project

import (
	"errors"
	"path/filepath"
	"testing"

	"agent-hud/cgc"
)

func TestResolveFindsTheDatabase(t *testing.T) {
	const named = "mode: named\ndefault_context: work\ncontexts:\n  work:\n    database: ladybugdb\n    db_path: /data/work\n"
	p := newProject(t)
	dir := filepath.Join(p.Home, settingsDir)
	p.write("mcp.json", `{"mcpServers": {"CodeGraphContext": {"env": {"DEFAULT_DATABASE": "neo4j"}}}}`)
	p.write(".env", "DEFAULT_DATABASE=neo4j")
	for _, c := range []struct {
		dotenv, yaml, env string
		want              Database
	}{
		{want: Database{FalkorLite, dir + "/global/db/falkordb"}},
		{yaml: "mode: [", want: Database{FalkorLite, dir + "/global/db/falkordb"}},
		{dotenv: "DEFAULT_DATABASE='kuzudb'\r\n", want: Database{kuzu, dir + "/global/db/kuzudb"}},
		{dotenv: "  export DEFAULT_DATABASE = kuzudb # faster", want: Database{kuzu, dir + "/global/db/kuzudb"}},
		{dotenv: "\uFEFFDEFAULT_DATABASE=\"kuzudb\" # faster", want: Database{kuzu, dir + "/global/db/kuzudb"}},
		{dotenv: "DEFAULT_DATABASE= # the default", want: Database{FalkorLite, dir + "/global/db/falkordb"}},
		{dotenv: "FALKORDB_PATH=~/.codegraphcontext/a#1", want: Database{FalkorLite, dir + "/a#1"}},
		{dotenv: "FALKORDB_PATH='${HOME}/.codegraphcontext/a #1'", want: Database{FalkorLite, dir + "/a #1"}},
		{dotenv: "DEFAULT_DATABASE=kuzudb", env: "DEFAULT_DATABASE=Neo4j", want: Database{Backend: "neo4j"}},
		{env: "CGC_RUNTIME_DB_PATH=/data/x", want: Database{FalkorLite, "/data/x"}},
		{dotenv: "DEFAULT_DATABASE=kuzudb", yaml: named, want: Database{ladybug, "/data/work"}},
		{yaml: "base: &b {db_path: /data/b, database: x}\nmode: named\ndefault_context: w\ncontexts: {w: {<<: [*b], database: kuzudb}}", want: Database{kuzu, "/data/b"}},
		{yaml: "mode: named\ndefault_context: null", want: Database{FalkorLite, dir + "/global/db/falkordb"}},
		{yaml: "\uFEFFmode: global\r\nmode: per-repo\r\n", want: Database{FalkorLite, p.path(".codegraphcontext/db/falkordb")}},
		{yaml: "mode: per-repo", want: Database{FalkorLite, p.path(".codegraphcontext/db/falkordb")}},
	} {
		p.write(dir+"/.env", c.dotenv)
		p.write(dir+"/config.yaml", c.yaml)
		if got := Resolve(p.Root, cgc.Env{"HOME=" + p.Home, c.env}).Database; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestPerRepoProbeFollowsOnlyTheUser(t *testing.T) {
	p := newProject(t)
	p.write(filepath.Join(p.Home, settingsDir, "config.yaml"), "mode: per-repo")
	p.Setup = Resolve(p.Root, cgc.Env{"HOME=" + p.Home})
	if exists, err := p.CanProbe(); exists || err != nil || !p.Intrusive() {
		t.Errorf("cgc would run where it creates its directory: %v", err)
	}
	p.write(".codegraphcontext/config.yaml", "database: neo4j")
	if _, err := p.CanProbe(); !errors.Is(err, cgc.ErrBackendConflict) {
		t.Errorf("got %v", err)
	}
}
