package feed_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/feed"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

func summaryOf(id string) session.Summary {
	return must(feed.Summary(feed.Session(must(registry.Load(id)))))
}

func checkpointOf(id string) string { return filepath.Join(registry.Dir(id), "checkpoint") }

// fullRead leaves the session's checkpoint as it found it.
func fullRead(id string) session.Summary {
	aside := checkpointOf(id) + ".aside"
	if os.Rename(checkpointOf(id), aside) == nil {
		defer func() { _ = os.Rename(aside, checkpointOf(id)) }()
	}
	return summaryOf(id)
}

// stageRecording puts a recording's sessions on record, and returns the text of each file that grows.
func stageRecording(t *testing.T, host, name string) map[string][]byte {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join(recordings(host), name))))
	if host == "claude" {
		playHooks(t, dir, func(string) bool { return true })
	} else {
		isolate(t)
		for i, path := range must(filepath.Glob(filepath.Join(dir, "session*.jsonl"))) {
			check(t, registry.Register(registry.Record{ID: fmt.Sprint("s", i), Host: host, Transcript: path, Since: time.Now().UTC()}))
		}
	}
	files := map[string][]byte{}
	for _, root := range []string{dir, store.Path("sessions")} {
		check(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if strings.Contains(filepath.Base(path), ".jsonl") || filepath.Base(path) == "journal" {
				files[path] = must(os.ReadFile(path))
			}
			return err
		}))
	}
	return files
}

func growTo(path string, text []byte) {
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
	defer file.Close()
	must(file.Write(text[must(file.Stat()).Size():]))
}

// Each file grows at its own pace and is cut at any byte, so a checkpoint can fall anywhere.
func TestAnyCheckpointPlusTheRestEqualsAFullRead(t *testing.T) {
	for _, host := range []string{"claude", "pi"} {
		for _, recording := range must(os.ReadDir(recordings(host))) {
			t.Run(host+"/"+recording.Name(), func(t *testing.T) {
				files := stageRecording(t, host, recording.Name())
				for seed := range uint64(4) {
					compareWhileGrowing(t, files, rand.New(rand.NewPCG(seed, 0)))
				}
			})
		}
	}
}

func compareWhileGrowing(t *testing.T, files map[string][]byte, random *rand.Rand) {
	const steps = 8
	sizes := map[string]int{}
	for path := range files {
		check(t, os.Truncate(path, 0))
	}
	for _, rec := range registry.All() {
		_ = os.Remove(checkpointOf(rec.ID))
	}
	for step := range steps {
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if sizes[path] = min(len(files[path]), sizes[path]+random.IntN(len(files[path])/4+1)); step == steps-1 {
				sizes[path] = len(files[path])
			}
			growTo(path, files[path][:sizes[path]])
		}
		for _, rec := range registry.All() {
			want := fullRead(rec.ID)
			equal(t, "from the checkpoint", summaryOf(rec.ID), want)
			equal(t, "from a current checkpoint", summaryOf(rec.ID), want)
		}
	}
}

func TestACheckpointSparesTheTextBeforeIt(t *testing.T) {
	a := newAgent(t).start()
	a.reply("m1", sonnet, usage(11, 0, 0, 0))
	a.say(strings.Repeat("long ", 2000))
	a.snapshot()

	// Only a full read could notice this.
	file := must(os.OpenFile(a.transcript(), os.O_WRONLY, 0))
	must(file.WriteAt([]byte("not JSON"), 0))
	check(t, file.Close())
	a.reply("m2", sonnet, usage(100, 0, 0, 0))
	equal(t, "input", summaryOf(a.id).Usage.Input, 111)
	equal(t, "input in a full read", fullRead(a.id).Usage.Input, 100)
}

func TestADamagedOrOutdatedCheckpointGivesNoWrongFigure(t *testing.T) {
	rewrite := func(path string, change func([]byte) []byte) {
		check(t, os.WriteFile(path, change(must(os.ReadFile(path))), 0o600))
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
	}
	withInput := func(tokens string) func([]byte) []byte {
		return func(text []byte) []byte { return bytes.Replace(text, []byte(":1000000,"), []byte(tokens), 1) }
	}
	for name, c := range map[string]struct {
		change func(a *agent)
		usd    float64
	}{
		"a cut checkpoint":    {func(a *agent) { check(t, os.Truncate(checkpointOf(a.id), 100)) }, 3},
		"an empty checkpoint": {func(a *agent) { check(t, os.Truncate(checkpointOf(a.id), 0)) }, 3},
		"a changed figure in it": {func(a *agent) {
			rewrite(checkpointOf(a.id), func(text []byte) []byte { return bytes.ReplaceAll(text, []byte{0x40, 0x08}, []byte{0x40, 0x09}) })
		}, 3},
		"a shorter transcript":          {func(a *agent) { rewrite(a.transcript(), withInput(":500000,")) }, 1.5},
		"a longer transcript":           {func(a *agent) { rewrite(a.transcript(), withInput(":10000000,")) }, 30},
		"a transcript of the same size": {func(a *agent) { rewrite(a.transcript(), withInput(":2000000,")) }, 6},
		"a new price": {func(a *agent) {
			a.write(".config/agent-hud/prices.toml", "[claude-sonnet-4-6]\ninput = 7\noutput = 1\n")
		}, 7},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t).start()
			a.reply("m1", "claude-sonnet-4-6", usage(1_000_000, 0, 0, 0))
			equal(t, "cost before", *summaryOf(a.id).Cost.USD, 3)
			c.change(a)
			equal(t, "cost", *summaryOf(a.id).Cost.USD, c.usd)
		})
	}
}

func TestACheckpointHoldsNoSecret(t *testing.T) {
	a, secret := newAgent(t).start(), "ghp_"+strings.Repeat("aB3dE6gH9", 4)
	a.reply("m1", sonnet, usage(1, 0, 0, 0))
	a.say("use " + secret)
	a.use("t1", "Bash", object{"command": "echo " + secret})
	a.use("t2", "TodoWrite", object{"todos": []object{{"content": "rotate " + secret}}})
	a.use("t3", "Agent", object{"description": "check " + secret, "prompt": secret})
	a.snapshot()
	checkpoint := string(must(os.ReadFile(checkpointOf(a.id))))
	equal(t, "texts and secrets", []bool{strings.Contains(checkpoint, "rotate"), strings.Contains(checkpoint, secret[:12])}, []bool{true, false})
}

// A field that is not exported would be lost in silence.
func TestCheckpointsHoldEveryField(t *testing.T) {
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Map:
			visit(typ.Key())
			visit(typ.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				if typ == reflect.TypeFor[time.Time]() {
					return
				} else if !field.IsExported() {
					t.Errorf("%s.%s is not exported", typ, field.Name)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[session.State]())
	visit(reflect.TypeFor[session.Summary]())
	for _, h := range all.Hosts() {
		visit(reflect.TypeOf(h.NewSource(registry.Record{}, nil).Progress()))
	}
}

func TestATranscriptThatCannotBeReadGivesNoCost(t *testing.T) {
	a := newAgent(t).start()
	check(t, os.MkdirAll(a.transcript(), 0o700))
	snap := a.snapshot()
	equal(t, "cost and warning", []any{snap.Session.Cost.USD, warns(snap, "Cannot read the transcript")}, []any{(*float64)(nil), true})
	check(t, os.Remove(a.transcript()))
	a.reply("m1", sonnet, usage(1_000_000, 0, 0, 0))
	equal(t, "warnings once it can", len(a.snapshot().Warnings), 0)
}
