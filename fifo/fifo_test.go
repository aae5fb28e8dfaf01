package fifo

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func newChannel(t *testing.T) Channel { return Channel(filepath.Join(t.TempDir(), "s1")) }

// follow starts a reader that has only the pipe to wake it, and waits until it has that.
func follow(t *testing.T, c Channel) <-chan Update {
	updates := make(chan Update)
	go c.Follow(t.Context(), Position{}, nil, func(u Update) {
		select {
		case updates <- u:
		case <-t.Context().Done():
		}
	})
	return updates
}

func collect(t *testing.T, updates <-chan Update, n int) (records []string) {
	t.Helper()
	for len(records) < n {
		select {
		case u := <-updates:
			check(t, u.Err)
			for _, r := range u.Records {
				records = append(records, string(r))
			}
		case <-time.After(30 * time.Second):
			t.Fatalf("got %d records of %d", len(records), n)
		}
	}
	return records
}

func TestConcurrentWritersLoseAndRepeatNothing(t *testing.T) {
	const writers, each = 16, 200
	c := newChannel(t)
	check(t, c.Append([]byte("first")))
	updates := follow(t, c)
	collect(t, updates, 1)

	// The reader is not served meanwhile, so the pipe fills.
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				size := 300
				if i%10 == 0 {
					size = 20_000
				}
				check(t, c.Append(fmt.Appendf(nil, "%d %d %s", w, i, bytes.Repeat([]byte("x"), size))))
			}
		})
	}
	wg.Wait()

	next := map[int]int{}
	for _, record := range collect(t, updates, writers*each) {
		var w, i int
		if _, err := fmt.Sscanf(record, "%d %d", &w, &i); err != nil || i != next[w] {
			t.Fatalf("got %.20q where writer %d's record %d was due", record, w, next[w])
		}
		next[w]++
	}
	check(t, c.Append([]byte("last")))
	if got := collect(t, updates, 1); !slices.Equal(got, []string{"last"}) {
		t.Errorf("after the last record came %.40q", got)
	}
}

func TestSentRecordIsDeliveredAndNotKept(t *testing.T) {
	c := newChannel(t)
	check(t, c.Append([]byte("kept")))
	updates := follow(t, c)
	collect(t, updates, 1)
	check(t, c.Send([]byte("passing")))
	if got := collect(t, updates, 1); got[0] != "passing" {
		t.Errorf("got %q", got)
	}
	if journal, _ := os.ReadFile(c.Journal()); string(journal) != "\nkept\n" {
		t.Errorf("the journal holds %q", journal)
	}
}

func TestTornRecordCostsOnlyItself(t *testing.T) {
	c := newChannel(t)
	check(t, os.MkdirAll(string(c), dirMode))
	check(t, os.WriteFile(c.Journal(), []byte("\ntor"), fileMode))
	check(t, c.Append([]byte("whole")))
	if got := collect(t, follow(t, c), 2); got[1] != "whole" {
		t.Errorf("got %q", got)
	}
}

// The reader's tries show in when it finds a record that no pipe announced.
func TestRetriesDoubleFromATenthOfASecondToThirty(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChannel(t)
		updates := follow(t, c)
		if first := <-updates; !first.Missing {
			t.Fatal("the pipe is not reported missing")
		}
		var waits []time.Duration
		for range 11 {
			began := time.Now()
			_, err := c.journal([]byte("x"))
			check(t, err)
			<-updates
			waits = append(waits, time.Since(began)/time.Millisecond)
		}
		if want := []time.Duration{100, 200, 400, 800, 1600, 3200, 6400, 12800, 25600, 30000, 30000}; !slices.Equal(waits, want) {
			t.Errorf("waited %d ms, want %d", waits, want)
		}
	})
}

func TestReplacedPipeIsReopened(t *testing.T) {
	c := newChannel(t)
	check(t, c.Append([]byte("one")))
	look, updates := make(chan struct{}), make(chan Update, 10)
	go c.Follow(t.Context(), Position{}, look, func(u Update) { updates <- u })
	collect(t, updates, 1)

	check(t, os.Remove(c.Pipe()))
	check(t, syscall.Mkfifo(c.Pipe(), fileMode))
	look <- struct{}{}
	look <- struct{}{} // taken only once the first has been acted on
	check(t, c.Send([]byte("two")))
	collect(t, updates, 1)
}

func TestTail(t *testing.T) {
	tail := Tail{Path: filepath.Join(t.TempDir(), "log")}
	read := func(content string, want ...string) error {
		t.Helper()
		check(t, os.WriteFile(tail.Path, []byte(content), fileMode))
		var got []string
		_, err := tail.Read(math.MaxInt64, func(line []byte) { got = append(got, string(line)) })
		if !slices.Equal(got, want) {
			t.Errorf("got %.20q, want %.20q", got, want)
		}
		return err
	}
	long := string(bytes.Repeat([]byte("x"), 3*readBuffer))
	check(t, read("a\nhal", "a"))
	check(t, read("a\nhalf\n\n"+long+"\n", "half", long))
	for _, rewritten := range []string{"a\nhalf\n\n" + long + "y\nlonger\n", "new\n"} {
		if err := read(rewritten); !errors.Is(err, ErrRewritten) {
			t.Errorf("a rewrite gave %v", err)
		}
		check(t, read(rewritten, strings.Fields(rewritten)...))
	}
	if read("new\n"+string(make([]byte, LineLimit+1))+"\nnext\n", "next") == nil {
		t.Error("a line over the limit went unreported")
	}
}
