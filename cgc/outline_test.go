package cgc

import "testing"

func TestAnOutlineIsCutToItsLimit(t *testing.T) {
	const answer = `{"results":{"importers":[{"path":"/shop/a.py","line":1},{"path":"/shop/lib/b.py","line":2},{"path":"/shop/c.py"}]}}`
	const want = "importers:\n  path      line\n  a.py      1\n  lib/b.py  2\nNote: Showing 2 of 3. Raise the limit for more."
	if got := Outline(answer, "/shop", 2); got != want {
		t.Errorf("got\n%s", got)
	}
}
