package changes_test

import (
	"fmt"
	"strings"
	"testing"

	"agent-hud/history/changes"
)

func TestSourceThatIsNotComparedIsReported(t *testing.T) {
	a := newAgent(t, true)
	for _, c := range []struct {
		name, script string
		unread       bool
	}{
		{"new files have no callers to miss", fmt.Sprintf("for n in $(seq 0 %d); do echo $n > f$n.py; done", changes.MaxComparedFiles), false},
		{"too many files", "for f in *.py; do echo more >> $f; done", true},
		{"a large file that is not source", "head -c 5000000 /dev/zero > a; echo more >> f1.py", false},
		{"a file too large to store", "head -c 5000000 /dev/zero > f1.py", true},
	} {
		a.turn(c.script)
		set := a.of(len(a.Turns))
		if _, unread, err := changes.ReadSources(set, t.Context()); err != nil || unread != c.unread {
			t.Errorf("%s: got %v, %v", c.name, unread, err)
		}
	}
}

func TestACutListOfCallersSaysSo(t *testing.T) {
	set := newAgent(t, true).turn("echo more >> a").of(1)
	for _, set.CallersTruncated = range []bool{false, true} {
		var out strings.Builder
		if set.WriteList(&out) != nil || set.WriteJSON(&out) != nil ||
			strings.Contains(out.String(), "There may be more callers") != set.CallersTruncated ||
			!strings.Contains(out.String(), fmt.Sprintf(`"callers_truncated": %v`, set.CallersTruncated)) {
			t.Errorf("truncated is %v in:\n%s", set.CallersTruncated, &out)
		}
	}
}
