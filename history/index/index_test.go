package index

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agent-hud/host"
	"agent-hud/internal/pack"
	"agent-hud/internal/proptest"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
	"agent-hud/session/price"
)

const day = 24 * time.Hour

func TestEachRequestCountsOnceInAnyOrder(t *testing.T) {
	marked := reply("2", time.Minute, 20)
	marked.Copied = true
	transcripts := map[string][]session.Event{
		"original": {reply("1", 0, 1), reply("1", 13*time.Hour/4, 10), reply("2", time.Minute, 20)},
		"fork":     {said(session.Forked, day, ""), reply("1", 0, 10), reply("orphan", 0, 5), reply("3", day, 300)},
		"branch":   {marked, reply("4", day, 4000)},
		// An early Claude Code gave the copies of a resume the time of the resume.
		"resume": {reply("1", 40*day, 10), reply("5", 41*day, 50000)},
	}
	for _, order := range [][]string{
		{"original", "fork", "branch", "resume"}, {"resume", "branch", "fork", "original"}, {"fork", "resume", "original", "branch"},
	} {
		for _, lineByLine := range []bool{false, true} {
			dir := scratch(t)
			for _, id := range order {
				for _, e := range transcripts[id] {
					if record(t, dir, id, e); lineByLine {
						update(t)
					}
				}
			}
			update(t)
			equal(t, "outputs", outputs(t), map[string]int{"original": 30, "fork": 305, "branch": 4000, "resume": 50000})
		}
	}
}

func TestCountsOutlastTheirRecords(t *testing.T) {
	dir := scratch(t)
	want := fill(t, dir, 3, 5)
	update(t)

	other := t.TempDir()
	must(t, os.CopyFS(other, os.DirFS(dir)))
	t.Setenv(accountEnv, other)
	update(t)
	equal(t, "with a copied account", outputs(t), want)

	for _, path := range []string{dir + "/s0", other + "/s0", dir + "/s1", other + "/s2"} {
		must(t, os.Remove(path))
	}
	must(t, os.RemoveAll(store.Path()))
	record(t, dir, "s1", reply("new", day, 100))
	want["s1"] += 100
	update(t)
	equal(t, "after a deletion, and a rewrite in the earlier account", outputs(t), want)

	sessions, err := Sessions()
	must(t, err)
	places := []string{}
	for _, s := range sessions {
		if !s.Deleted {
			places = append(places, s.Transcript)
		}
	}
	equal(t, "sessions", len(sessions), 3)
	equal(t, "transcripts", places, []string{dir + "/s1", dir + "/s2"})
}

func TestNothingNewCostsNoReadOrWrite(t *testing.T) {
	dir := scratch(t)
	fill(t, dir, 3, 5)
	update(t)
	before, err := os.ReadFile(Path())
	must(t, err)
	opened.Store(0)
	update(t)
	equal(t, "transcripts opened", opened.Load(), 0)
	_, err = Update(context.Background(), only(dir, "s1"))
	must(t, err)
	after, err := os.ReadFile(Path())
	must(t, err)
	equal(t, "the file is the same", bytes.Equal(before, after), true)
	info, err := os.Stat(Path())
	must(t, err)
	equal(t, "mode", info.Mode(), 0o600)
}

func only(dir, id string) Options {
	rec := registry.Record{ID: id, Host: "fake", Transcript: filepath.Join(dir, id), Env: map[string]string{accountEnv: dir}}
	return Options{Hosts: fakeHosts(), Prices: prices, Only: []registry.Record{rec}}
}

func TestOnlyReadsOneSessionAndRemembersItsAccount(t *testing.T) {
	scratch(t)
	dir := t.TempDir()
	want := fill(t, dir, 2, 2)
	_, err := Update(context.Background(), only(dir, "s1"))
	must(t, err)
	equal(t, "outputs", outputs(t), map[string]int{"s1": 3})
	update(t)
	equal(t, "outputs", outputs(t), want)
}

func TestTalliesArePricedByRequest(t *testing.T) {
	dir := scratch(t)
	must(t, store.WriteFile(price.Path(), []byte("[m]\ninput = 1\noutput = 0\nlong = 2\nlong_over = 1000\n")))
	prices = price.Load()
	request := func(id string, after time.Duration, model string, input int) session.Event {
		return session.Event{Kind: session.Replied, ID: id, At: start.Add(after), Model: model, Usage: session.Usage{Input: input}, Cost: new(session.Money(7))}
	}
	quoted := request("quoted", 4*time.Minute, "new", 1)
	quoted.HostPriced = true
	record(t, dir, "s", request("early", -time.Second, "m", 1), request("a", 0, "m", 600), request("b", time.Minute, "new", 1),
		request("c", 2*time.Minute, "m", 600), request("long", 3*time.Minute, "m", 2000), quoted,
		request("next", 15*time.Minute, "m", 1), request("late", time.Hour, "m", 1))
	update(t)
	var got []Tally
	key := keyOf("fake", "s")
	must(t, Tallies(Query{Prices: prices, Since: start, Until: start.Add(time.Hour)}, func(tally Tally) {
		tally.At = tally.At.UTC()
		got = append(got, tally)
	}))
	equal(t, "tallies", got, []Tally{
		{key, nil, start, "m", 3, session.Usage{Input: 3200}, new(session.Money(5200_000))},
		{key, nil, start, "new", 1, session.Usage{Input: 1}, nil},
		{key, nil, start, "new", 1, session.Usage{Input: 1}, new(session.Money(7))},
		{key, nil, start.Add(15 * time.Minute), "m", 1, session.Usage{Input: 1}, new(session.Money(1000))},
	})
}

func TestASessionKeepsItsProjectAndNoSecret(t *testing.T) {
	dir := scratch(t)
	repo, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	tree := filepath.Join(t.TempDir(), "tree")
	for _, args := range [][]string{{"init"}, {"-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m."}, {"worktree", "add", tree}} {
		must(t, exec.Command("git", append([]string{"-C", repo}, args...)...).Run())
	}
	located := session.Event{Kind: session.Located, At: start, Text: tree, Name: "fix"}
	record(t, dir, "a", located, said(session.Prompted, 0, "use password=hunter2hunter2"), said(session.Titled, 0, "Title"), said(session.Named, 0, "mine"))
	record(t, dir, "b", said(session.Located, 0, repo+"/.claude/worktrees/gone"), reply("b", 0, 1))
	record(t, dir, "idle", located)
	update(t)
	must(t, os.RemoveAll(tree))
	record(t, dir, "a", located, said(session.Named, time.Hour, ""), reply("a", time.Hour, 1))
	update(t)

	sessions, err := Sessions()
	must(t, err)
	equal(t, "sessions", len(sessions), 2)
	equal(t, "session", *sessions[0], Session{
		Record: registry.Record{ID: "a", Host: "fake", Dir: tree, Transcript: dir + "/a", Env: map[string]string{accountEnv: dir}},
		Name:   "Title", Prompt: "use password=•••", Project: repo, Branch: "fix", Began: start, Ended: start.Add(time.Hour),
	})
	equal(t, "the project of a directory that is gone", sessions[1].Project, repo)
	equal(t, "the secret is stored", stored(t, "hunter2"), false)
}

// stored reports whether any file beside the index has a text.
func stored(t *testing.T, text string) bool {
	t.Helper()
	paths, err := filepath.Glob(beside("*"))
	must(t, err)
	return slices.ContainsFunc(paths, func(path string) bool {
		content, err := os.ReadFile(path)
		must(t, err)
		return bytes.Contains(content, []byte(text))
	})
}

func TestForget(t *testing.T) {
	dir := scratch(t)
	want := fill(t, dir, 3, 5)
	update(t)
	must(t, os.WriteFile(beside(damagedPrefix+"0.db"), []byte("prompt of s1."), 0o600))
	count, err := Forget(func(s *Session) bool { return s.ID == "s1" })
	must(t, err)
	equal(t, "forgotten", count, 1)
	delete(want, "s1")
	update(t)
	equal(t, "outputs", outputs(t), want)
	equal(t, "its prompt or path is stored", stored(t, "prompt of s1.") || stored(t, dir+"/s1"), false)

	must(t, os.Truncate(Path(), 100))
	update(t)
	equal(t, "outputs after a rebuild", outputs(t), want)

	record(t, dir, "s1", reply("later", time.Since(start)+time.Minute, 7))
	update(t)
	want["s1"] = 7
	equal(t, "outputs once it goes on", outputs(t), want)

	must(t, os.WriteFile(beside(damagedPrefix+"1.db"), []byte("prompt of s0."), 0o600))
	count, err = Forget(func(*Session) bool { return true })
	must(t, err)
	equal(t, "forgotten", count, 3)
	update(t)
	equal(t, "outputs", outputs(t), map[string]int{})
	equal(t, "a prompt is stored", stored(t, "prompt of"), false)
}

// A host that stores times as numbers can give one that no JSON can hold.
func TestAnImpossibleTimeIsPassedOver(t *testing.T) {
	r := &reading{job: &job{}}
	r.apply(said(session.Prompted, 0, "hello"))
	for _, scale := range []int64{1000, -1000} {
		wrong := reply(fmt.Sprint(scale), 0, 1)
		wrong.At = time.UnixMilli(scale * start.UnixMilli())
		r.apply(wrong)
		equal(t, "the session's times", []time.Time{r.info.Began, r.info.Ended}, []time.Time{start, start})
		equal(t, "the request's time", r.requests[len(r.requests)-1].at, start.Unix())
	}
}

func TestAForkBringsNothingForgottenBack(t *testing.T) {
	dir, located := scratch(t), said(session.Located, 0, t.TempDir())
	old := reply("old", 0, 1)
	record(t, dir, "a", located, old)
	update(t)
	_, err := Forget(func(*Session) bool { return true })
	must(t, err)
	old.Copied = true
	record(t, dir, "fork", located, old, reply("new", time.Since(start)+time.Minute, 20))
	update(t)
	equal(t, "outputs", outputs(t), map[string]int{"fork": 20})
}

func TestAnUpdateThatOverlapsForgetBringsNothingBack(t *testing.T) {
	dir := scratch(t)
	fill(t, dir, 1, 2)
	update(t)
	record(t, dir, "s0", reply("more", day, 1))
	_, err := Update(context.Background(), Options{Hosts: fakeHosts(), Prices: prices, Progress: func(int, int) {
		_, err := Forget(func(*Session) bool { return true })
		must(t, err)
	}})
	must(t, err)
	equal(t, "outputs", outputs(t), map[string]int{})
}

func TestBlocksKeepEveryField(t *testing.T) {
	proptest.Seed()
	rapid.Check(t, func(t *rapid.T) {
		number := func() int { return rapid.IntRange(0, 1<<40).Draw(t, "number") }
		flag := func() bool { return rapid.Bool().Draw(t, "flag") }
		key := blockKey{20000, 9}
		requests := make([]*request, rapid.IntRange(1, 9).Draw(t, "count"))
		for i := range requests {
			requests[i] = &request{requestDigest("fake", fmt.Sprint(number())), key.session, key.day*daySeconds + int64(number()%daySeconds), flag(), uint16(min(number()%2000, maxBeforeFile)), spending{
				model:   rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "model"),
				usage:   session.Usage{Input: number(), Output: number(), CacheRead: number(), CacheWrite: number()},
				billing: session.Billing{HourWrites: number(), Searches: number(), Fast: flag(), USOnly: flag(), UnknownRate: flag()},
			}}
			if flag() {
				requests[i].hostPriced, requests[i].hostCost = true, session.Money(number())
			}
		}
		b := readBlock(key, appendBlock(nil, key, requests))
		for _, want := range requests {
			if !b.next() || b.request != *want {
				t.Fatalf("got %+v, want %+v", b.request, *want)
			}
		}
	})
}

func TestAnUnmarkedCopyBelongsToTheFileThatWasThereAtTheTime(t *testing.T) {
	for round := range 4 {
		// A script forks within a moment of the reply, which may itself be older than the original's file.
		ids, age := [][2]string{{"a", "b"}, {"b", "a"}}[round%2], time.Duration(round/2)*100*time.Millisecond
		dir, original, fork := scratch(t), ids[0], ids[1]
		record(t, dir, original)
		born := created(filepath.Join(dir, original))
		if born.IsZero() {
			t.Skip("this file system does not say when a file was made")
		}
		for !created(filepath.Join(dir, fork)).After(born.Add(time.Millisecond)) {
			_ = os.Remove(filepath.Join(dir, fork))
			record(t, dir, fork)
		}
		for _, id := range ids {
			record(t, dir, id, reply("1", born.Add(-age).Sub(start), 1))
		}
		update(t)
		equal(t, "outputs", outputs(t), map[string]int{original: 1})
	}
}

// Users keep what these give. If one changes, so must the version, and the old one must still open.
func TestTheStoredFormsOfVersion1(t *testing.T) {
	r := &request{digest: requestDigest("claude", "msg_1"), session: keyOf("claude", "s"), at: start.Unix(), inherited: true, spending: spending{
		"m", session.Usage{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 5}, session.Billing{HourWrites: 4, Searches: 6, Fast: true}, 7, true,
	}}
	equal(t, "block", fmt.Sprintf("%x %x", r.blockKey().bytes(), appendBlock(nil, r.blockKey(), []*request{r})), "0000502156111d32bc3254b6 016ee9f27562a3dbdd02c0d10201020506016d040706")
	f := sessionInfo{Host: "h", ID: "i", Project: "p", Began: start, Copies: []transcript{{Path: "t"}}}
	f.Name.Text, f.Title.Text, f.Prompt.Text, f.Dir.Text, f.Branch.Text = "1", "2", "3", "4", "5"
	raw, err := pack.Encode([]any{f, account{"h", host.Account{"k": "v"}}, bookmark{Build: 1, Forked: start}})
	must(t, err)
	equal(t, "checksum of the records", checksum(nil, raw), 925378929)
}
