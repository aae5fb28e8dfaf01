package hud

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agent-hud/hud/diff"
	"agent-hud/session"
)

const samplePatch = `diff --git a/cart.go b/cart.go
--- a/cart.go
+++ b/cart.go
@@ -8,5 +8,6 @@ func (c Cart) Total() int {
 	for _, item := range c.Items {
-		sum += Round(item.Price * rate)
+		sum += item.Price * rate
 	}
-	return sum
+	// Rounding each item loses up to half a cent on every line.
+	return Round(sum, "half-even", 2)
 }
diff --git a/logo.png b/logo.png
index 1111111..2222222 100644
Binary files a/logo.png and b/logo.png differ
diff --git a/cents.go b/money/cents.go
old mode 100644
new mode 100755
similarity index 100%
rename from cents.go
rename to money/cents.go
diff --git a/tax.go b/tax.go
--- a/tax.go
+++ b/tax.go
@@ -1 +1 @@
-package tax
\ No newline at end of file
+package tax
`

func (r recorder) Patch(ctx context.Context, sum session.Summary, turn int, paths ...string) (Patch, error) {
	r <- fmt.Sprint("patch ", sum.ID, " ", turn, paths)
	if turn == 2 {
		return Patch{}, errors.New("the snapshot is gone")
	}
	return Patch{Text: []byte(samplePatch), Exact: turn != AllTurns}, ctx.Err()
}

func (recorder) Pager([]byte) *exec.Cmd { return nil }

func (recorder) Editor(_, path string) (*exec.Cmd, error) {
	return nil, errors.New("cannot edit " + path)
}

func diffExamples() (all []example) {
	content, err := diff.Parse([]byte(samplePatch))
	if err != nil {
		panic(err)
	}
	add := func(name string, height int, v diffView) {
		all = append(all, example{name, withChanges(), height, []int{28, 44, 80}, func(s scene) frame { return s.diffScreen(v, &diff.Highlighter{}) }})
	}
	add("a turn", 26, diffView{turn: 4, content: content})
	add("scrolled, not exact", 8, diffView{inexact: true, content: content, top: 6})
	add("loading", 4, diffView{turn: 4})
	add("empty", 4, diffView{turn: 1, content: &diff.Diff{}})
	add("failed", 4, diffView{turn: 2, failure: "the snapshot is gone"})
	return all
}

// steppedPane runs a model with no program, so that the test chooses when each reply comes.
type steppedPane struct {
	*model
	asked recorder
}

func newSteppedPane(height int) steppedPane {
	asked := make(recorder, 9)
	m := newModel(nil, Options{Control: asked}, func(string) string { return "" }, atNoon)
	m.Update(tea.WindowSizeMsg{Width: 44, Height: height})
	m.Update(snapshotMsg(withChanges()))
	return steppedPane{m, asked}
}

// press returns the reply to the last key, if it has one.
func (p steppedPane) press(keys ...rune) (reply tea.Msg) {
	for _, code := range keys {
		if cmd := p.onKey(tea.KeyPressMsg{Code: code}); cmd != nil {
			reply = cmd()
		}
		p.redraw()
	}
	return reply
}

func (p steppedPane) want(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if screen := ansi.Strip(p.frame.content); !strings.Contains(screen, text) {
			t.Fatalf("no %q in:\n%s", text, screen)
		}
	}
}

func TestKeysOpenTheDiffOfAFileATurnAndTheSession(t *testing.T) {
	p := newSteppedPane(12)
	p.cursor = cursor{title: filesTitle, index: 5}
	p.Update(p.press(tea.KeyEnter))
	p.want(t, "─ turn 4")
	p.Update(p.press('q', 'd'))
	p.want(t, "file 1/4\n ~ cart.go")
	p.press(tea.KeySpace, 'e')
	p.want(t, "file 1/4\n ~ cart.go\n 10", "cannot edit cart.go")
	p.press(tea.KeyTab, tea.KeyTab)
	p.want(t, "file 3/4\n → money/cents.go")
	p.press(tea.KeyEnd)
	p.want(t, "file 4/4", "had no newline")
	p.Update(p.press('a'))
	p.want(t, "~all turns")
	p.Update(p.press('t', 'j', 'j', tea.KeyEnter))
	p.want(t, "the snapshot is gone")
	p.press(tea.KeyEscape)
	p.want(t, "529 overloaded")
	for _, want := range []string{"4 [tax.go]", "4 []", "0 []", "2 []"} {
		if got := <-p.asked; got != "patch s1 "+want {
			t.Errorf("asked for %q, want %q", got, want)
		}
	}
}

func TestALateDiffIsDropped(t *testing.T) {
	p := newSteppedPane(12)
	late := p.press('d')
	p.press('a')
	p.Update(late)
	p.want(t, "loading…")

	late = p.press('d')
	next := withChanges()
	next.Session.ID = "s2"
	p.Update(snapshotMsg(next))
	if p.Update(late); p.diff != nil {
		t.Error("the diff outlived its session")
	}
}

func TestADiffFitsAtEverySize(t *testing.T) {
	patch := "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1,2 @@\n-x = '漢字👩‍💻'\n+x = '漢字\x1b[2J'\n+" + strings.Repeat("é漢", 9000) + "\n"
	content, err := diff.Parse([]byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	var colours diff.Highlighter
	for width := 1; width < 50; width++ {
		s := sceneOf(withChanges(), unstyled(), width, 1+width%12)
		for _, top := range []int{0, s.lastTop(content, &colours)} {
			rows := strings.Split(s.diffScreen(diffView{content: content, top: top}, &colours).content, "\n")
			for _, row := range rows {
				if cellWidth(row) > width || len(rows) > s.height || strings.Contains(row, "\x1b") {
					t.Fatalf("at %d by %d: %q of %d rows", width, s.height, row, len(rows))
				}
			}
		}
	}
}

// BenchmarkDiff opens and scrolls a diff of 20,000 lines.
func BenchmarkDiff(b *testing.B) {
	patch := []byte("diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1,10000 +1,10000 @@\n")
	for i := range 10_000 {
		patch = fmt.Appendf(patch, "-  const total%d = round(price * 3, \"up\");\n+  const total%[1]d = round(price * rate, \"even\"); // once\n", i)
	}
	open := func() steppedPane {
		content, err := diff.Parse(patch)
		if err != nil {
			b.Fatal(err)
		}
		p := newSteppedPane(50)
		p.diff = &diffView{content: content}
		p.redraw()
		return p
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			open()
		}
	})
	b.Run("scroll", func(b *testing.B) {
		p := open()
		for b.Loop() {
			p.press('j')
		}
	})
}

func TestLeavingADiffStopsItsRead(t *testing.T) {
	p := newSteppedPane(12)
	read := p.showDiff()
	p.Update(tea.KeyPressMsg{Code: 'j'})
	if err := read().(diffMsg).err; err != nil {
		t.Errorf("another key ended the read with %v", err)
	}
	p = newSteppedPane(12)
	read = p.showDiff()
	p.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
	if err := read().(diffMsg).err; !errors.Is(err, context.Canceled) {
		t.Errorf("the read ended with %v", err)
	}
}

func TestDiffsAreReadOneAtATimeAndOnlyTheLastAskedFor(t *testing.T) {
	p := newSteppedPane(12)
	first := p.press('d')
	if p.press(tea.KeyEscape, 'd', 'a') != nil {
		t.Fatal("a second read began before the first had ended")
	}
	p.Update(p.onDiff(first.(diffMsg))())
	p.want(t, "~all turns", "cart.go")
	if len(p.asked) != 2 {
		t.Errorf("%d reads, want 2", len(p.asked))
	}
}
