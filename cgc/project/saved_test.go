package project

import (
	"encoding/base64"
	"testing"

	"agent-hud/cgc"
	"agent-hud/internal/store"
)

// The first release wrote these for a project whose one file, a.py, held "pass\n".
const (
	releasedSaved    = `{"v":1,"data":{"index":{"standing":"verified","indexed_at":"2027-01-02T05:13:14.845477114Z","files":1,"calls":1,"revision":"EKOT"},"version":"0.6.13","build":"cgc:1@2;"}}`
	releasedTracker  = `{"v":1,"data":{"epoch":"EKOT","left":"91@1798866795143365629;","open":false}}`
	releasedManifest = "YWdlbnQtaHVkIG1hbmlmZXN0IDEK+pgCsdHb9hidhKmw0dv2GAEAAAAAAAAAYS5weQAFAAAAAAAAAAUQva7R2/YYBRC9rtHb9hgjgJgAAAAAAJ9W52HXm/2zQwSgElhssE0="
)

func TestAnIndexThatTheFirstReleaseVerifiedIsStillClean(t *testing.T) {
	t.Setenv(store.HomeEnv, t.TempDir())
	p := newProject(t, "a.py")
	manifest, err := base64.StdEncoding.DecodeString(releasedManifest)
	p.must(err)
	database := store.Key("falkordb:" + p.Database.Path)
	p.write(p.Database.Path, "REDIS")
	p.write(store.Path("graph", store.Key(p.Root), database+".json"), releasedSaved)
	p.write(store.Path("graph", store.Key(p.Root), database+".manifest"), string(manifest))
	p.write(store.Path("graph", "databases", database+".json"), releasedTracker)

	if gate := p.gateWithoutKeeper(); gate.State != cgc.Clean || gate.Files != 1 || gate.Version != "0.6.13" {
		t.Errorf("gate = %+v", gate)
	}
	if got, want := p.Database.LoadTracker(), (WriteTracker{Epoch: "EKOT", ClosedRevision: "91@1798866795143365629;"}); got != want {
		t.Errorf("tracker = %+v", got)
	}
}
