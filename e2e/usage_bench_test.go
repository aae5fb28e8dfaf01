//go:build e2e

package e2e

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agent-hud/e2e/rig"
	"agent-hud/e2e/workday"
)

// pastAccount is a machine with 60 days of Claude Code's sessions, of a megabyte each on average.
type pastAccount struct {
	workday.Account
	b        *testing.B
	r        *rig.Rig
	sessions []*workday.Session
	// report is the arguments for ccusage.
	report []string
}

func newPastAccount(b *testing.B, count int, write func(*workday.Session, io.Writer, int) error) pastAccount {
	r := rig.New(b)
	account := workday.Account{Dir: r.Home + "/.claude", Start: time.Now().AddDate(0, 0, -61), Days: 60, Write: write}
	sessions, err := account.Fill(count, count*megabyte)
	if err != nil {
		b.Fatal(err)
	}
	r.Run("sync", "-f", r.Home) // Otherwise the index's first commit would wait for all of these to be written.
	return pastAccount{account, b, r, sessions, []string{"daily"}}
}

func (a pastAccount) run(name string, args ...string) (used cost, output string) {
	var out strings.Builder
	cmd := a.r.Command(name, args...)
	cmd.Stdout = &out
	used = measure(a.b, cmd, nil)
	return used, out.String()
}

// compare times `usage`, each time after prepare, against ccusage. Both must count the same.
func (a pastAccount) compare(b *testing.B, prepare func(n int) error) {
	a.b = b
	var ours string
	costRatios(b, [2]string{"usage", "ccusage"}, func(n int) (used cost) {
		if err := prepare(n); err != nil {
			b.Fatal(err)
		}
		used, ours = a.run("agent-hud", "usage", "--json")
		return used
	}, func(int) cost {
		used, theirs := a.run(ccusage(), append(a.report, "--offline", "--json")...)
		wantSameDays(b, tokensByDay(ours), ccusageByDay(theirs))
		return used
	})
}

func (a pastAccount) reportIndexSize(b *testing.B) {
	b.ReportMetric(100*sizeOnDisk(b, indexDir(a.r))/sizeOnDisk(b, a.Dir+"/projects"), "index-%")
}

func indexDir(r *rig.Rig) string { return filepath.Join(dataDir(r, r.State), "history") }

func sizeOnDisk(b *testing.B, dir string) (size float64) {
	if err := filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += float64(info.Size())
		}
		return err
	}); err != nil {
		b.Fatal(err)
	}
	return size
}

// BenchmarkUsage times `usage` over 500 MB in 500 sessions: with no index, and then with one session grown.
func BenchmarkUsage(b *testing.B) {
	for _, shape := range []struct {
		name  string
		write func(*workday.Session, io.Writer, int) error
	}{{"long-outputs", (*workday.Session).WriteTurns}, {"short-lines", (*workday.Session).WriteShortTurns}} {
		b.Run(shape.name, func(b *testing.B) {
			a := newPastAccount(b, 500, shape.write)
			b.Run("first", func(b *testing.B) {
				a.compare(b, func(int) error { return os.RemoveAll(indexDir(a.r)) })
				a.reportIndexSize(b)
			})
			b.Run("later", func(b *testing.B) {
				a.r.Run("agent-hud", "usage", "--json")
				a.compare(b, func(n int) error { return a.Grow(a.sessions[len(a.sessions)-1-n%len(a.sessions)], 20_000) })
			})
		})
	}
	b.Run("codex", func(b *testing.B) {
		r := rig.New(b)
		account := workday.Account{Dir: r.Home + "/.codex", Start: time.Now().UTC().AddDate(0, 0, -61), Days: 60}
		if err := account.FillCodex(500, 500*megabyte); err != nil {
			b.Fatal(err)
		}
		r.Run("sync", "-f", r.Home)
		b.Run("first", func(b *testing.B) {
			a := pastAccount{r: r, report: []string{"codex", "daily"}}
			a.compare(b, func(int) error { return os.RemoveAll(indexDir(r)) })
		})
	})
}

// BenchmarkUsageMemory gives the peak of a first `usage`, and of a later one, over 5 GB of short lines in 5,000 sessions.
func BenchmarkUsageMemory(b *testing.B) {
	a := newPastAccount(b, 5000, (*workday.Session).WriteShortTurns)
	var first, later cost
	for b.Loop() {
		if err := os.RemoveAll(indexDir(a.r)); err != nil {
			b.Fatal(err)
		}
		first, _ = a.run("agent-hud", "usage", "--json")
		if err := a.Grow(a.sessions[0], 20_000); err != nil {
			b.Fatal(err)
		}
		later, _ = a.run("agent-hud", "usage", "--json")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first.wallMS, "first-ms")
	b.ReportMetric(first.peakMiB, "first-peak-MiB")
	b.ReportMetric(later.wallMS, "later-ms")
	b.ReportMetric(later.peakMiB, "later-peak-MiB")
	a.reportIndexSize(b)
}
