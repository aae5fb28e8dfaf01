package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// followed is a scratch directory and the events that a Dirs has reported.
type followed struct {
	*Dirs
	t    *testing.T
	root string
	seen *sync.Map
}

func follow(t *testing.T, kernel Kernel) followed {
	seen := new(sync.Map)
	dirs := NewDirs(kernel, func(e fsnotify.Event) { seen.Store(e.Name, true) }, func() {})
	t.Cleanup(dirs.Close)
	return followed{dirs, t, t.TempDir(), seen}
}

func (f followed) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f followed) path(name string) string { return filepath.Join(f.root, name) }

func (f followed) write(name, text string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f followed) eventually(what string, done func() bool) {
	f.t.Helper()
	for giveUp := time.Now().Add(10 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			f.t.Fatal("gave up waiting for " + what)
		}
	}
}

func (f followed) reports(name string) {
	f.t.Helper()
	f.eventually("an event for "+name, func() bool {
		_, ok := f.seen.LoadAndDelete(f.path(name))
		return ok
	})
}

func TestNewFileIsFollowedPastADanglingLink(t *testing.T) {
	for _, when := range []string{"before", "after"} {
		t.Run("linked "+when+" the watch began", func(t *testing.T) {
			t.Parallel()
			f := follow(t, Native())
			if when == "after" {
				f.must(f.Add(f.root))
			}
			f.must(os.Symlink("gone", f.path(".env")))
			f.must(f.Add(f.root))
			f.write("new.py", "")
			f.reports("new.py")
			f.write("new.py", "edited")
			f.reports("new.py")
		})
	}
}

func TestRemovalOfAPipeIsReported(t *testing.T) {
	t.Parallel()
	f := follow(t, Native())
	f.must(syscall.Mkfifo(f.path("fifo"), 0o600))
	f.must(f.Add(f.root))
	f.must(os.Remove(f.path("fifo")))
	f.reports("fifo")
}

func TestLinkToADirectoryIsFollowedBesideItsParent(t *testing.T) {
	t.Parallel()
	f := follow(t, Native())
	f.write("real/a", "")
	f.must(os.Symlink("real", f.path("link")))
	f.must(f.Add(f.root))
	f.must(f.Add(f.path("link")))
	f.write("real/a", "edited")
	f.reports("link/a")
}

func TestDirectoryInPlaceOfARenamedOneIsFollowed(t *testing.T) {
	t.Parallel()
	f := follow(t, Native())
	f.write("src/a", "")
	f.must(f.Add(f.path("src")))
	f.must(os.Rename(f.path("src"), f.path("old")))
	f.reports("src")
	f.Remove(f.path("src"))
	f.write("src/a", "")
	f.must(f.Add(f.path("src")))
	f.write("src/a", "edited")
	f.reports("src/a")
}

func TestDirectoriesPastTheBudgetArePolled(t *testing.T) {
	const budget = 20
	open := func() int {
		entries, _ := os.ReadDir("/dev/fd")
		return len(entries)
	}
	kernel := Kqueue(budget)
	f := follow(t, kernel)
	fill := func(dir string) {
		for i := range 5 * budget {
			f.write(fmt.Sprintf("%s/%d.png", dir, i), "")
		}
	}
	wantPolled := func(count, limit int) {
		t.Helper()
		f.eventually(fmt.Sprint(count, " polled directories, within the budget"), func() bool { return f.Polled() == count && open() <= limit })
	}
	limit := open() + budget
	fill("pictures")
	f.write("src/a.py", "")
	f.must(f.Add(f.path("pictures")))
	f.must(f.Add(f.path("src")))
	wantPolled(1, limit)
	f.write("pictures/7.png", "edited")
	f.reports("pictures/7.png")

	fill("src")
	wantPolled(2, limit)
	f.reports("src/99.png")
	f.must(os.Remove(f.path("src/a.py")))
	f.reports("src/a.py")

	if f.Close(); kernel.free.Load() != budget {
		t.Errorf("%d descriptors of %d came back", kernel.free.Load(), budget)
	}
}
