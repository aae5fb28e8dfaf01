package cgc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-hud/session"
)

// listedFiles is how many files a note lists.
const listedFiles = 5

// NotePrefix starts each line that qualifies an answer.
const NotePrefix = "Note: "

// Caveat is the line to add to an answer that the graph gave in this state, or
// "" if it was clean. An answer that cites no changed file may still lack one.
func Caveat(gate Gate, answer string) string {
	cited := slices.DeleteFunc(slices.Clone(gate.Drift), func(d FileDrift) bool { return !cites(answer, gate.Root, d.Path) })
	switch {
	case gate.State == Clean:
		return ""
	case gate.State == Indexing, gate.State == Rebuilding, gate.State == Syncing && len(gate.Drift) == 0:
		return NotePrefix + "the code graph is being written, so this answer may be incomplete."
	case len(cited) > 0:
		return NotePrefix + "this answer cites files that changed since indexing: " + ListFiles(cited) + ". Read them rather than trust it."
	case len(gate.Drift) > 0:
		return NotePrefix + "this answer may lack changes made since indexing to " + ListFiles(gate.Drift) + "."
	}
	return NotePrefix + "the code graph is not verified against the files on disk, so this answer may be out of date."
}

// cites reports whether text names a file under root by its whole path, relative or absolute.
func cites(text, root, file string) bool {
	for from := 0; from < len(text); from++ {
		n := strings.Index(text[from:], file)
		if n < 0 {
			return false
		}
		from += n
		before, after := strings.TrimSuffix(text[:from], root+"/"), text[from+len(file):]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, ".")) // A sentence may end with the path.
		if !isPathRune(previous) && !isPathRune(next) {
			return true
		}
	}
	return false
}

func isPathRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-", r)
}

// CutNote says that a list shows only its first rows.
func CutNote(shown, total int) string {
	return fmt.Sprintf("Showing %d of %d. Raise the limit for more.", shown, total)
}

// ListFiles names the first few files for a sentence, and counts the rest.
func ListFiles(files []FileDrift) string {
	return ListFirst(files, listedFiles, func(file FileDrift) string { return strconv.Quote(session.Label(file.Path)) })
}

// ListFirst names the first n items for a sentence, and counts the rest.
func ListFirst[T any](items []T, n int, name func(T) string) string {
	var names []string
	for _, item := range items[:min(n, len(items))] {
		names = append(names, name(item))
	}
	if more := len(items) - n; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
