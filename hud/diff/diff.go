// Package diff turns a git patch into lines that are safe to draw, and colours them one at a time.
package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"agent-hud/session"
	"agent-hud/workspace/snapshot"
)

// Kind says what a Line is.
type Kind uint8

// The kinds.
const (
	Context Kind = iota
	Added
	Removed
	Heading // a file's name
	Gap     // the start of a hunk, with the function that git found above it
	Note    // a change that has no lines, such as a new mode
)

// File is one file of a patch. Its Path is as on disk, so it is not safe to draw.
type File struct {
	Path   string
	Change session.Change // empty if the patch only names the file
	// Start is the index of its Heading.
	Start int
}

// Line is one line of a Diff. Its Text is masked, and has no control character but tabs.
type Line struct {
	Kind Kind
	Text string
	// Number is its place in the new file, or in the old one if it was removed.
	Number int
	// File indexes Diff.Files.
	File int
	// counterpart is the text that it replaces, or that replaces it.
	counterpart string
}

// Diff is a parsed patch.
type Diff struct {
	Files []File
	Lines []Line
	// LastNumber is the highest number of any line.
	LastNumber int
	// Plain is the patch again, with the texts of Lines. It is for reading: it may not apply.
	Plain []byte
}

// Parse reads a patch.
func Parse(patch []byte) (*Diff, error) {
	files, _, err := gitdiff.Parse(bytes.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("cannot read the patch: %w", err)
	}
	d := &Diff{}
	for _, f := range files {
		d.addFile(f)
	}
	d.addNotStored(patch)
	return d, nil
}

// addNotStored adds the files that the patch only names, in its first lines.
func (d *Diff) addNotStored(patch []byte) {
	for line := range bytes.Lines(patch) {
		quoted, found := bytes.CutPrefix(line, []byte(snapshot.NotStoredPrefix))
		path, err := strconv.Unquote(string(bytes.TrimSpace(quoted)))
		if !found || err != nil {
			return
		}
		name := safeName(path)
		d.Files = append(d.Files, File{Path: path, Start: len(d.Lines)})
		d.add(Line{Kind: Heading, Text: name})
		d.add(Line{Kind: Note, Text: "changed, but its content was not stored"})
		d.Plain = fmt.Appendln(d.Plain, snapshot.NotStoredPrefix+name)
	}
}

func (d *Diff) add(l Line) {
	l.File, d.LastNumber = len(d.Files)-1, max(d.LastNumber, l.Number)
	d.Lines = append(d.Lines, l)
}

func (d *Diff) addFile(f *gitdiff.File) {
	file := File{Path: cmp.Or(f.NewName, f.OldName), Change: session.FileModified, Start: len(d.Lines)}
	name := safeName(file.Path)
	oldName := name
	if f.OldName != "" && f.OldName != file.Path {
		oldName = safeName(f.OldName)
	}
	before, after := "a/"+oldName, "b/"+name
	var notes []string
	switch {
	case f.IsNew:
		file.Change, before = session.FileAdded, "/dev/null"
	case f.IsDelete:
		file.Change, after = session.FileDeleted, "/dev/null"
	case f.IsRename:
		file.Change, notes = session.FileRenamed, []string{"renamed from " + oldName}
	}
	if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
		notes = append(notes, fmt.Sprintf("mode %o, was %o", uint32(f.NewMode), uint32(f.OldMode)))
	}
	if f.IsBinary {
		notes = append(notes, "binary file")
	} else if len(notes)+len(f.TextFragments) == 0 {
		notes = append(notes, "no lines")
	}

	d.Files = append(d.Files, file)
	d.add(Line{Kind: Heading, Text: name})
	d.Plain = fmt.Appendf(d.Plain, "diff --git a/%s b/%s\n", oldName, name)
	for _, note := range notes {
		d.add(Line{Kind: Note, Text: note})
		d.Plain = fmt.Appendln(d.Plain, note)
	}
	d.Plain = fmt.Appendf(d.Plain, "--- %s\n+++ %s\n", before, after)
	for _, hunk := range f.TextFragments {
		d.addHunk(hunk)
	}
}

func (d *Diff) addHunk(hunk *gitdiff.TextFragment) {
	function, texts := safeHeading(hunk.Comment), safeTexts(hunk.Lines)
	if hunk.OldPosition > 1 || hunk.NewPosition > 1 {
		d.add(Line{Kind: Gap, Text: function})
	}
	d.Plain = fmt.Appendf(d.Plain, "@@ -%d,%d +%d,%d @@ %s\n", hunk.OldPosition, hunk.OldLines, hunk.NewPosition, hunk.NewLines, function)
	d.Lines = slices.Grow(d.Lines, len(texts))
	start, oldNumber, newNumber := len(d.Lines), int(hunk.OldPosition), int(hunk.NewPosition)
	for i, l := range hunk.Lines {
		line := Line{Text: texts[i], Number: newNumber}
		switch l.Op {
		case gitdiff.OpAdd:
			line.Kind, newNumber = Added, newNumber+1
		case gitdiff.OpDelete:
			line.Kind, line.Number, oldNumber = Removed, oldNumber, oldNumber+1
		default:
			oldNumber, newNumber = oldNumber+1, newNumber+1
		}
		d.add(line)
		d.Plain = append(d.Plain, l.Op.String()+texts[i]+"\n"...)
	}
	pairUp(d.Lines[start:])
	// Without the note, a change of only the last newline would show two equal lines.
	if lacksNewline := slices.IndexFunc(hunk.Lines, func(l gitdiff.Line) bool { return l.NoEOL() && l.Op != gitdiff.OpContext }); lacksNewline >= 0 {
		note := "no newline at the end"
		if strings.HasSuffix(hunk.Lines[len(hunk.Lines)-1].Line, "\n") {
			note = "had " + note
		}
		d.add(Line{Kind: Note, Text: note})
	}
}

// pairUp matches each run of removed lines, in order, with the added lines that follow it.
func pairUp(lines []Line) {
	var removed []int
	for i := range lines {
		switch l := &lines[i]; {
		case l.Kind == Removed && i > 0 && lines[i-1].Kind == Removed:
			removed = append(removed, i)
		case l.Kind == Removed:
			removed = []int{i}
		case l.Kind == Added && len(removed) > 0:
			old := &lines[removed[0]]
			l.counterpart, old.counterpart, removed = old.Text, l.Text, removed[1:]
		default:
			removed = nil
		}
	}
}
