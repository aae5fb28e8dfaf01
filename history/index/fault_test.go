package index

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"

	"agent-hud/session/price"
)

// childEnv makes the test program run one update. Its value limits the size of files, unless it is 0.
const childEnv = "INDEX_TEST_CHILD"

func TestMain(m *testing.M) {
	rebuildHosts = fakeHosts
	limit, err := strconv.ParseUint(os.Getenv(childEnv), 10, 64)
	if err != nil {
		os.Exit(m.Run())
	}
	if limit > 0 {
		err = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit})
	}
	if err == nil {
		_, err = Update(context.Background(), Options{Hosts: fakeHosts(), Prices: price.Load()})
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func child(sizeLimit int) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), fmt.Sprint(childEnv, "=", sizeLimit))
	return cmd
}

func whole(t *testing.T, want map[string]int) {
	t.Helper()
	equal(t, "set aside", update(t), "")
	equal(t, "outputs", outputs(t), want)
}

// Each kill comes just after the files are seen to change, so most land inside a commit.
func TestKills(t *testing.T) {
	dir := scratch(t)
	want, random, killed := fill(t, dir, 20, 50), rand.New(rand.NewPCG(1, 1)), 0
	for round := range 40 {
		if round%8 == 0 {
			must(t, os.RemoveAll(Path()))
		}
		for id := range want {
			record(t, dir, id, reply(fmt.Sprint(id, "+", round), time.Duration(round)*time.Hour, 1))
			want[id]++
		}
		state := func() (times [2]time.Time) {
			for i, path := range []string{Path(), beside("new.db")} {
				if info, err := os.Stat(path); err == nil {
					times[i] = info.ModTime()
				}
			}
			return times
		}
		cmd, seen, exited := child(0), state(), make(chan error, 1)
		must(t, cmd.Start())
		go func() { exited <- cmd.Wait() }()
		for changes := 1 + random.IntN(2); changes > 0 && len(exited) == 0; {
			if now := state(); now != seen {
				seen, changes = now, changes-1
			}
		}
		_ = cmd.Process.Kill()
		if <-exited != nil {
			killed++
		}
		if round%4 == 3 {
			whole(t, want)
		}
	}
	t.Logf("%d of 40 were killed before they ended", killed)
}

func TestAFullDisk(t *testing.T) {
	want, failures := fill(t, scratch(t), 30, 200), 0
	for limit := 3000; ; limit += 11000 {
		out, err := child(limit).Output()
		if err == nil {
			break
		} else if failures++; !strings.Contains(string(out), "file too large") {
			t.Fatalf("with %d bytes: %v: %s", limit, err, out)
		}
	}
	equal(t, "some updates failed", failures > 5, true)
	whole(t, want)
}

func TestManyProcessesAtOnce(t *testing.T) {
	dir := scratch(t)
	want := fill(t, dir, 4, readingLimit+900)
	var children []*exec.Cmd
	for i := range 5 {
		children = append(children, child(0))
		must(t, children[i].Start())
		record(t, dir, "s0", reply(fmt.Sprint(i), day, 1))
		want["s0"]++
	}
	for _, cmd := range children {
		must(t, cmd.Wait())
	}
	whole(t, want)
}

func TestNobodyWaitsForEverOnALock(t *testing.T) {
	fill(t, scratch(t), 1, 1)
	update(t)
	frozen := flock.New(beside("lock"))
	must(t, frozen.Lock())
	defer frozen.Close()
	synctest.Test(t, func(t *testing.T) {
		_, err := Sessions()
		equal(t, "error", err, ErrBusy)
	})
}

func TestALaterVersionIsLeftAlone(t *testing.T) {
	scratch(t)
	must(t, change(context.Background(), func(t *tables) error { return t.meta.save([]byte(versionKey), version+1) }))
	before, err := os.ReadFile(Path())
	must(t, err)
	_, updateErr := Update(context.Background(), Options{Hosts: fakeHosts()})
	_, forgetErr := Forget(func(*Session) bool { return true })
	equal(t, "refusals", strings.Count(fmt.Sprint(errors.Join(updateErr, forgetErr)), "upgrade agent-hud"), 2)
	after, err := os.ReadFile(Path())
	must(t, err)
	equal(t, "the file is the same", bytes.Equal(before, after), true)
}

func TestDamageIsToldOnceAndToAPerson(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":   func([]byte) []byte { return nil },
		"cut":     func(b []byte) []byte { return b[:5*4096] },
		"garbage": func(b []byte) []byte { return bytes.Repeat([]byte("x"), len(b)) },
		"changed": func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("prompt of s1"), []byte("prompt of s2")) },
	} {
		t.Run(name, func(t *testing.T) {
			scratch(t)
			dir := t.TempDir() // Only the index knows of this account.
			want := fill(t, dir, 3, 500)
			_, err := Update(context.Background(), only(dir, "s0"))
			must(t, err)
			update(t)
			content, err := os.ReadFile(Path())
			must(t, err)
			must(t, os.WriteFile(Path(), damage(content), 0o600))

			equal(t, "outputs", outputs(t), want)
			must(t, child(0).Run())
			kept, err := os.ReadFile(update(t))
			must(t, err)
			equal(t, "the damaged file is kept", bytes.Equal(kept, damage(content)), true)
			whole(t, want)
		})
	}
}

// The start of a page is bbolt's own, and has no checksum.
func TestDamageToAnyPageNeverGivesAWrongCount(t *testing.T) {
	dir := scratch(t)
	want := fill(t, dir, 25, 40)
	update(t)
	content, err := os.ReadFile(Path())
	must(t, err)
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 150 {
		damaged, at := bytes.Clone(content), random.IntN(len(content)/4096)*4096+random.IntN(48)
		damaged[at] ^= 1 << random.IntN(8)
		must(t, os.WriteFile(Path(), damaged, 0o600))
		id := fmt.Sprint("s", round%len(want))
		record(t, dir, id, reply(fmt.Sprint(round), day, 1))
		want[id]++
		update(t)
		equal(t, fmt.Sprint("outputs with damage at ", at), outputs(t), want)
	}
}
