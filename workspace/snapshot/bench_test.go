package snapshot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkTake compares a snapshot with git status, on 50,000 files of which 10 have just changed.
func BenchmarkTake(b *testing.B) {
	p := newProject(b, "")
	past := time.Now().Add(-time.Hour) // or git would distrust its index
	write := func(i int, content string) string {
		path := filepath.Join(p.root, fmt.Sprintf("pkg%d/file%d.go", i/50, i))
		check(b, os.MkdirAll(filepath.Dir(path), 0o700))
		check(b, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	for i := range 50_000 {
		check(b, os.Chtimes(write(i, fmt.Sprintln("package", i%100)), past, past))
	}
	p.sh("commit")
	first := p.snap()
	var edits int
	for _, c := range []struct{ name, script string }{
		{"plain", ""},
		{"2GB", "dd if=/dev/null of=big bs=1048576 seek=2048"},
		{"unused filter", "rm big; git config filter.lfs.clean cat"},
		{"filter", "echo '*.png filter=lfs' >.gitattributes"},
	} {
		p.sh(c.script)
		b.Run(c.name, func(b *testing.B) {
			var status, take, diff []time.Duration
			timed := func(times *[]time.Duration, work func() error) {
				start := time.Now()
				check(b, work())
				*times = append(*times, time.Since(start))
			}
			for b.Loop() {
				for i := range 10 {
					edits++
					write(i*5000, fmt.Sprintln("edit", edits))
				}
				var id ID
				timed(&status, exec.Command("git", "-C", p.root, "--no-optional-locks", "status").Run)
				timed(&take, func() (err error) { id, err = p.Take(b.Context()); return err })
				timed(&diff, func() error { _, err := p.Diff(b.Context(), first, id); return err })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMS(status), "status-ms")
			b.ReportMetric(medianMS(take), "take-ms")
			b.ReportMetric(medianMS(diff), "diff-ms")
			b.ReportMetric(medianMS(take)/medianMS(status), "take/status")
		})
	}
}

func medianMS(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
