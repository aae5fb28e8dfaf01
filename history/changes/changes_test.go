package changes_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/history/changes"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// agent is a session whose summary the test writes.
type agent struct {
	t *testing.T
	session.Summary
	others []*agent
}

func newAgent(t *testing.T, inGit bool) *agent {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	for name, value := range map[string]string{"HOME": home, "AGENT_HUD_HOME": home + "/state", "XDG_CONFIG_HOME": "", "AGENT_HUD_SNAPSHOTS": ""} {
		t.Setenv(name, value)
	}
	a := &agent{t: t, Summary: session.Summary{Cwd: t.TempDir()}}
	if a.sh("echo a > a; echo b > b"); inGit {
		a.sh("git init -q; " + commit)
	}
	return a.another("s1")
}

const commit = "git add -A; git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m next"

func (a *agent) another(id string) *agent {
	b := &agent{t: a.t, Summary: session.Summary{ID: id, Cwd: a.Cwd, Phase: session.Idle}, others: []*agent{a}}
	if err := registry.Register(registry.Record{ID: id, Root: a.Cwd, Since: time.Now()}); err != nil {
		a.t.Fatal(err)
	}
	a.others = append(a.others, b)
	return b
}

func (a *agent) sh(script string) *agent {
	a.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = a.Cwd
	if out, err := cmd.CombinedOutput(); err != nil {
		a.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return a
}

// look is the monitor's, which sees only the last two turns.
func (a *agent) look() *agent {
	a.t.Helper()
	sum := a.Summary
	sum.Turns = sum.Turns[max(0, len(sum.Turns)-2):]
	var others []session.Summary
	for _, other := range a.others {
		others = append(others, other.Summary)
	}
	if err := changes.Record(a.t.Context(), sum, others); err != nil {
		a.t.Fatal(err)
	}
	return a
}

func (a *agent) begin() *agent {
	a.Phase, a.Turns = session.Active, append(a.Turns, session.TurnRecord{N: len(a.Turns) + 1, Began: time.Now()})
	return a
}

func (a *agent) call(script string) *agent {
	t := &a.Turns[len(a.Turns)-1]
	if t.Calls++; t.Calls == 1 {
		t.FirstCall = time.Now()
	}
	return a.sh(script)
}

// edit adds a line with an editing tool.
func (a *agent) edit(path string) *agent {
	i := slices.IndexFunc(a.Files, func(f session.File) bool { return f.Path == path })
	if i < 0 {
		i, a.Files = len(a.Files), append(a.Files, session.File{Path: path})
	}
	a.Files[i].Added++
	a.Files[i].At = time.Now()
	return a.call("echo more >> " + path)
}

func (a *agent) end() *agent {
	a.Phase, a.Turns[len(a.Turns)-1].Turn = session.Idle, session.Turn{Outcome: session.Done, TurnEnded: time.Now()}
	return a
}

func (a *agent) turn(script string) *agent { return a.begin().look().call(script).end().look() }

func (a *agent) of(n int) *changes.Set { return must(changes.Of(a.t.Context(), a.Summary, n)) }

func (a *agent) want(n int, want string) {
	a.t.Helper()
	set := a.of(n)
	var got []string
	if !set.Exact {
		got = append(got, "~")
	}
	for _, file := range set.Files {
		got = append(got, fmt.Sprintf("%s+%d", file.Path, *file.Added))
	}
	if got := strings.Join(got, " "); got != want {
		a.t.Errorf("turn %d changed %q, want %q", n, got, want)
	}
}

func (a *agent) wantCollisions(other *agent, want ...string) {
	a.t.Helper()
	for _, pair := range [][2]*agent{{a, other}, {other, a}} {
		if got := must(must(changes.Open(pair[0].Summary)).Collisions(a.t.Context(), pair[1].Summary)); !slices.Equal(got, want) {
			a.t.Errorf("%s collides on %q, want %q", pair[0].ID, got, want)
		}
	}
}

func (a *agent) tree() map[string]string {
	files := map[string]string{}
	for _, entry := range must(os.ReadDir(a.Cwd)) {
		if !entry.IsDir() {
			files[entry.Name()] = string(must(os.ReadFile(filepath.Join(a.Cwd, entry.Name()))))
		}
	}
	return files
}

func TestChangesAgreeWithCopiesOfTheTree(t *testing.T) {
	a, random := newAgent(t, true), rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "b", "c", "d", "e", "f"}
	step := func() string {
		name, other := names[random.IntN(len(names))], names[random.IntN(len(names))]
		return []string{
			fmt.Sprintf("echo %d >> %s", random.Int(), name), fmt.Sprintf("echo %d > %s", random.Int(), name), "rm -f " + name,
			"mv " + name + " " + other + " || true", "git checkout -q HEAD -- " + name + " || true", commit,
		}[random.IntN(6)]
	}
	// agrees takes the patch back from a copy of the tree.
	agrees := func(n int, before, after map[string]string, exact bool) {
		t.Helper()
		copied, set := &agent{t: t, Summary: session.Summary{Cwd: t.TempDir()}}, a.of(n)
		var patch strings.Builder
		err := set.Patch(t.Context(), &patch)
		for name, content := range after {
			err = errors.Join(err, os.WriteFile(filepath.Join(copied.Cwd, name), []byte(content), 0o600))
		}
		if err = errors.Join(err, os.WriteFile(filepath.Join(copied.Cwd, "patch"), []byte(patch.String()), 0o600)); err != nil {
			t.Fatal(err)
		}
		if got := copied.sh("test ! -s patch || git apply -R patch; rm patch").tree(); !maps.Equal(got, before) || set.Exact != exact {
			t.Fatalf("turn %d taken back is %q, want %q (exact: %v)", n, got, before, set.Exact)
		}
	}
	first := map[string]string{} // what each changed file first was; empty if it did not exist
	reworked := false
	for n := 1; n <= 8; n++ {
		left := a.tree()
		before := a.sh(step()).tree()
		for name := range first {
			reworked = reworked || left[name] != before[name]
		}
		after := a.turn(step() + "; " + step()).tree()
		agrees(n, before, after, true)
		original := maps.Clone(after)
		for _, name := range names {
			if _, known := first[name]; !known && before[name] != after[name] {
				first[name] = before[name]
			}
		}
		maps.Copy(original, first)
		maps.DeleteFunc(original, func(_, content string) bool { return content == "" })
		agrees(0, original, after, !reworked)
	}
}

func TestARunningTurnCountsUpToNowAndAFinishedOneIsCounted(t *testing.T) {
	a := newAgent(t, true).turn("echo x >> a").sh("echo mine >> b").begin().look().call("echo x >> a; echo c > c")
	a.want(2, "a+1 c+1")
	a.want(0, "a+2 c+1")
	var counter changes.Counter
	if sum := counter.Fill(a.Summary); *sum.ChangedFiles != 1 || sum.Turns[1].Files != nil {
		t.Errorf("while it runs: %+v", sum.Turns)
	}
	if sum := counter.Fill(a.end().look().Summary); *sum.ChangedFiles != 2 {
		t.Errorf("afterwards: %+v", sum.Turns)
	}
}

func TestALateStartFallsBackOnTheSnapshotBefore(t *testing.T) {
	a := newAgent(t, true).look()
	a.begin().call("true").look().call("echo x >> a").end().look()
	a.want(1, "a+1") // Nothing had changed yet.
	a.begin().call("echo x >> b").look().end().look()
	a.want(2, "~ b+1")
	a.want(0, "~ a+1 b+1")
}

func TestAnAgentAtWorkIsSnapshotBeforeItsTurnIsKnown(t *testing.T) {
	a := newAgent(t, true)
	a.Phase = session.Active
	a.look().begin().call("echo x >> a").end().look()
	a.want(1, "~ a+1")
}

func TestALateStartWithNoSnapshotBeforeCountsIfTheTurnWasStillRunning(t *testing.T) {
	a := newAgent(t, true).begin()
	firstCall := time.Now()
	a.look().call("echo x >> a")
	a.Turns[0].FirstCall = firstCall // No look learns of the call until the turn is over.
	a.end().look()
	a.want(1, "~ a+1")
}

func TestALateStartLeavesOutWhatWasDoneBetweenTurns(t *testing.T) {
	a := newAgent(t, true).sh("mkdir dir old; echo c > dir/c; echo d > old/d").look()
	a.sh("echo mine >> a; echo mine > new; rm dir/c").begin()
	// The turn begins well after those edits, as file times are coarse.
	a.Turns[0].Began = time.Now().Add(100 * time.Millisecond)
	time.Sleep(time.Until(a.Turns[0].Began))
	a.call("echo x >> b; mv old moved").look().end().look()
	a.want(1, "~ b+1 moved/d+0")
	a.want(0, "~ b+1 moved/d+0")
}

func TestASessionWithSomeoneElsesLinesIsNotExact(t *testing.T) {
	a := newAgent(t, true).turn("echo x >> a").sh("echo mine >> b").turn("echo c > c")
	a.want(0, "a+1 c+1")
	a.sh("echo mine >> a").turn("echo x >> c")
	a.want(0, "~ a+2 c+2")
	a.want(3, "c+1")
}

func TestMissedTurnsAreNeverExact(t *testing.T) {
	a := newAgent(t, true).look().begin().look().call("echo x >> a").end()
	a.begin().call("echo x >> b").end().begin().call("true").end().begin().call("echo c > c").end().look()
	a.want(1, "~ a+1 b+1 c+1")
	a.want(4, "~")
	a.want(0, "~ a+1 b+1 c+1")
	for n, want := range map[int]error{2: changes.ErrNotRecorded, 5: changes.ErrNoTurn} {
		if _, err := changes.Of(t.Context(), a.Summary, n); !errors.Is(err, want) {
			t.Errorf("turn %d: %v", n, err)
		}
	}
}

func TestATurnThatGoesOnAfterItsEndIsOneTurn(t *testing.T) {
	a := newAgent(t, true).turn("echo x >> a")
	a.Phase, a.Turns[0].Turn = session.Active, session.Turn{}
	a.look().call("echo x >> b").end().look().want(1, "a+1 b+1")
}

func TestTheToolsStandInWithoutSnapshots(t *testing.T) {
	for _, inGit := range []bool{false, true} {
		a := newAgent(t, inGit)
		if inGit {
			t.Setenv("AGENT_HUD_SNAPSHOTS", "off")
		}
		a.begin().look().edit("a").edit("b").edit(filepath.Join(t.TempDir(), "plan")).end().look().begin().look().edit("a")
		a.want(1, "~ a+1 b+1")
		a.want(2, "~ a+1")
		a.want(0, "~ a+2 b+1")
		if err := a.of(1).Patch(t.Context(), new(strings.Builder)); !errors.Is(err, changes.ErrNoPatch) {
			t.Errorf("patch: %v", err)
		}
		if stored := must(os.ReadDir(filepath.Dir(changes.RecordPath(a.ID)))); len(stored) != 1 {
			t.Errorf("stored: %v", stored)
		}
	}
}

func TestATurnIsGoneWithItsCommit(t *testing.T) {
	a := newAgent(t, true).turn("echo x >> a").sh("rm -rf .git; git init -q; rm a; " + commit)
	if _, err := changes.Of(t.Context(), a.Summary, 1); !errors.Is(err, changes.ErrGone) {
		t.Errorf("got %v", err)
	}
}

func TestACollisionLastsUntilACommitOrARevert(t *testing.T) {
	for _, settle := range []string{commit, "git checkout -q a"} {
		a := newAgent(t, true)
		b := a.another("s2")
		a.turn("echo x >> a; echo x >> b").wantCollisions(b)
		b.turn("echo y >> a").wantCollisions(a, "a")
		a.sh(settle).wantCollisions(b)
		b.turn("echo z >> a").wantCollisions(a)
	}
}

func TestAgentsAtWorkTogetherCollideOnlyOnWhatBothEdit(t *testing.T) {
	a := newAgent(t, true)
	b := a.another("s2")
	a.begin().look()
	b.begin().look().edit("b").edit("c")
	a.edit("a").edit("c").end().look()
	b.end().look().want(1, "~ a+1 b+1 c+2")
	a.wantCollisions(b, "c")
	if count := new(changes.Counter).Fill(a.Summary).ChangedFiles; count != nil {
		t.Errorf("its count of %d has the other's files in it", *count)
	}
}

func TestOnlyAPipedPatchHasControlSequences(t *testing.T) {
	set := newAgent(t, true).turn(`printf '\033]0;title\007\302\233text\r\n' > "$(printf 'n\033[2J\302\233\nx')"`).of(1)
	var shown, piped strings.Builder
	err := errors.Join(set.WriteList(&shown), set.WriteJSON(&shown), set.WriteShownPatch(t.Context(), &shown), set.Patch(t.Context(), &piped))
	if err != nil || strings.ContainsAny(shown.String(), "\x1b\a\r\u009b") || !strings.Contains(shown.String(), `"n\x1b[2J\u009b\nx"`) {
		t.Errorf("shown: %q, %v", shown.String(), err)
	}
	if !strings.Contains(piped.String(), "+\x1b]0;title\a\u009btext\r\n") {
		t.Errorf("piped: %q", piped.String())
	}
}

func TestAShownPatchMasksAKeyOfManyLines(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2)
	set := newAgent(t, true).turn(fmt.Sprintf(`printf -- '-----BEGIN %[1]s-----\n%[2]s\n%[2]s\n-----END %[1]s-----\n' > key; echo after > z`, "PRIVATE KEY", body)).of(1)
	var shown strings.Builder
	if err := set.WriteShownPatch(t.Context(), &shown); err != nil || strings.Contains(shown.String(), body) || !strings.HasSuffix(shown.String(), "+after\n") {
		t.Errorf("shown: %s, %v", shown.String(), err)
	}
}

func TestAShownPatchMasksAHunkInTheMiddleOfAKey(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2)
	a := newAgent(t, true).sh(fmt.Sprintf("for i in $(seq 20); do echo %s; done > key", body))
	var shown strings.Builder
	if err := a.turn("awk 'NR == 10 { print \"note\" } 1' key > new; mv new key").of(1).WriteShownPatch(t.Context(), &shown); err != nil ||
		strings.Contains(shown.String(), body[:40]) || !strings.Contains(shown.String(), "+note\n") {
		t.Errorf("shown: %s, %v", shown.String(), err)
	}
}

func TestAKeyWithNoEndLeavesTheNextFileOnItsOwnLine(t *testing.T) {
	set := newAgent(t, true).turn(fmt.Sprintf(`printf -- '-----BEGIN %s-----\nMIIE\n' > key; echo after > z`, "PRIVATE KEY")).of(1)
	var shown strings.Builder
	if err := set.WriteShownPatch(t.Context(), &shown); err != nil || !strings.Contains(shown.String(), "\ndiff --git a/z") {
		t.Errorf("shown: %s, %v", shown.String(), err)
	}
}

func TestASessionWithNoTurnsSaysSo(t *testing.T) {
	set := newAgent(t, true).look().of(0)
	var shown strings.Builder
	if err := set.WriteList(&shown); err != nil || shown.String() != "No files changed: the session has had no turn yet.\n" {
		t.Errorf("shown: %q, %v", shown.String(), err)
	}
	if err := set.Patch(t.Context(), &shown); err == nil || !strings.Contains(err.Error(), "no turn yet") {
		t.Errorf("patch: %v", err)
	}
}

func TestASessionThatWasNotWatchedDoesNotBlameTheSettings(t *testing.T) {
	set := newAgent(t, true).begin().edit("a").end().of(0)
	if err := set.Patch(t.Context(), new(strings.Builder)); !errors.Is(err, changes.ErrNotRecorded) {
		t.Errorf("patch: %v", err)
	}
}

func TestATurnThatIsNoLongerKeptIsNotDenied(t *testing.T) {
	a := newAgent(t, true).begin().end().begin().end().begin().end()
	a.Turns = a.Turns[1:]
	if _, err := changes.Of(t.Context(), a.Summary, 1); err == nil || err.Error() != "turn 1 is too old: only turns 2 to 3 are kept" {
		t.Errorf("got %v", err)
	}
}

func TestATurnFollowsItsAgentToAnotherWorkspace(t *testing.T) {
	a := newAgent(t, true)
	main, worktree := a.Cwd, t.TempDir()
	move := func(to string) *agent {
		a.Cwd = to
		return a
	}
	a.begin().look().call("git worktree add -q " + worktree)
	move(worktree).want(1, "~")
	a.look().call("echo new > c").want(1, "~ c+1")
	a.end().look().want(1, "~ c+1")
	a.want(0, "~ c+1")

	t.Log("A turn that only comes back at its end keeps its work.")
	a.begin().look().call("echo new > d")
	move(main).look().end().look().want(2, "~ d+1")
	a.sh("echo mine > "+worktree+"/mine").turn("echo new > e").want(3, "e+1")
	a.want(2, "~ d+1")

	t.Log("A move before the first call loses nothing.")
	a.begin().look()
	move(worktree).look().call("echo new > f").end().look().want(4, "f+1")

	t.Log("A move that is seen only afterwards leaves what the tools reported.")
	a.begin().look().call("true")
	move(main).edit("g").end().look().want(5, "~ g+1")

	t.Log("A turn that returns to a workspace goes on from what it did there.")
	a.begin().look().call("echo new > h")
	move(worktree).look().call("echo new > i")
	move(main).look().call("echo new > j").end().look().want(6, "~ h+1 j+1")
}

func TestASessionThatLeavesGitShowsItsNewWorkspace(t *testing.T) {
	a := newAgent(t, true).turn("echo more >> a")
	a.Cwd = t.TempDir()
	a.begin().look().edit("notes").end().look()
	a.want(0, "~ notes+1")
}
