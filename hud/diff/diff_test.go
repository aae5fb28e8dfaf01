package diff

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agent-hud/theme"
)

func parse(t *testing.T, name string, lines ...string) *Diff {
	t.Helper()
	side := func(other byte) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l[0] == other }))
	}
	patch := fmt.Sprintf("diff --git \"a/%s\" \"b/%[1]s\"\n--- \"a/%[1]s\"\n+++ \"b/%[1]s\"\n@@ -1,%d +1,%d @@\n%s\n", name, side('+'), side('-'), strings.Join(lines, "\n"))
	d, err := Parse([]byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestNoSecretOrControlCharacterIsShown(t *testing.T) {
	body := strings.Repeat("MIIEvQ7x", 8)
	for name, c := range map[string]struct{ lines, want []string }{
		"a password": {[]string{"-DB_PASSWORD=hunter2Xy9", "+DB_PASSWORD=hunter3Xy9"}, []string{"DB_PASSWORD=•••", "DB_PASSWORD=•••"}},
		"a key": {
			[]string{" a", "+-----BEGIN PRIVATE KEY-----", "+" + body, "+Zm9v", "+-----END PRIVATE KEY-----", "+b"},
			[]string{"a", "•••", "•••", "•••", "•••", "b"},
		},
		"the middle of a key": {[]string{" " + body, "-" + body}, []string{"•••", "•••"}},
		"escapes":             {[]string{"+a\x1b]0;title\ab\u202e", "+c\r"}, []string{"ab" + controlsNote, "c"}},
	} {
		d := parse(t, `x\033[2J\ny`, c.lines...)
		var got []string
		plain := ""
		for i, l := range d.Lines[1:] {
			got, plain = append(got, l.Text), plain+c.lines[i][:1]+l.Text+"\n"
		}
		if !slices.Equal(got, c.want) || d.Lines[0].Text != "x y" {
			t.Errorf("%s: got %q in %q, want %q", name, got, d.Lines[0].Text, c.want)
		}
		if text := string(d.Plain); !strings.HasSuffix(text, "@@ \n"+plain) || strings.Contains(text, "\x1b") {
			t.Errorf("%s: a pager would get %q", name, text)
		}
	}
}

func TestAHunksHeadingIsMaskedInsideAKey(t *testing.T) {
	body := strings.Repeat("MIIEvQ7x", 8)
	d, err := Parse([]byte("diff --git a/k b/k\n--- a/k\n+++ b/k\n@@ -9 +9 @@ " + body + "\n-a\n+b\n"))
	if err != nil || d.Lines[1].Text != "•••" || strings.Contains(string(d.Plain), body) {
		t.Errorf("got %v, %v", d.Lines, err)
	}
}

func TestChangedWordsAreMarkedOnlyInSimilarLines(t *testing.T) {
	d := parse(t, "a.txt", "-the café is open", "-one thing", "+the café is shut", "+quite another")
	var h Highlighter
	for i, want := range [][]Piece{
		{{"the café is ", theme.Removed}, {"open", theme.RemovedWord}},
		{{"one thing", theme.Removed}},
		{{"the café is ", theme.Text}, {"shut", theme.AddedWord}},
		{{"quite another", theme.Text}},
	} {
		if got := h.Pieces(d.Lines[i+1], "a.txt"); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEveryLanguageColoursAString(t *testing.T) {
	var h Highlighter
	for extension := range strings.FieldsSeq("go java json sql swift toml py ts c cs kt rb rs sh yml") {
		text := map[string]string{"json": `{"a": "word"}`, "yml": `a: "word"`}[extension]
		if text == "" {
			text = `a = "word"`
		}
		pieces := h.Pieces(Line{Kind: Added, Text: text}, "a."+extension)
		if !slices.Contains(pieces, Piece{`"word"`, theme.Literal}) {
			t.Errorf("%s: %v", extension, pieces)
		}
	}
	if files, _ := lexerFiles.ReadDir("lexers"); len(files) != len(h.lexers) {
		t.Errorf("%d of %d lexers were used", len(h.lexers), len(files))
	}
}

func TestAFileThatWasNotStoredIsNamed(t *testing.T) {
	const notStored = "# Not stored, so not in this patch: \"big\\x1b[2J.csv\"\n"
	for _, rest := range []string{"", "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+b\n"} {
		d, err := Parse([]byte(notStored + rest))
		if err != nil || len(d.Files) == 0 {
			t.Fatalf("got %+v, %v", d, err)
		}
		file := d.Files[len(d.Files)-1]
		if lines := d.Lines[file.Start:]; file.Path != "big\x1b[2J.csv" || len(lines) != 2 || lines[0].Text != "big.csv" || lines[1].Kind != Note {
			t.Errorf("got %+v with the lines %+v", file, lines)
		}
		if !strings.Contains(string(d.Plain), "big.csv") {
			t.Errorf("a pager would get %q", d.Plain)
		}
	}
}
