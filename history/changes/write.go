package changes

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"agent-hud/session"
	"agent-hud/session/mask"
)

// WriteList writes a row for each file, for a person to read.
func (s *Set) WriteList(w io.Writer) error {
	if errors.Is(s.noSnapshots, errNoTurnYet) {
		_, err := fmt.Fprintf(w, "No files changed: %v.\n", errNoTurnYet)
		return err
	}
	var out strings.Builder
	for _, file := range s.Files {
		name := shownName(file.Path)
		if file.From != nil {
			name = shownName(*file.From) + " -> " + name
		}
		fmt.Fprintf(&out, "%-8s %6s %6s  %s\n", file.Change, lineCount("+", file.Added), lineCount("-", file.Removed), name)
	}
	if len(s.Files) == 0 {
		out.WriteString("No files changed.\n")
	}
	if len(s.Callers) > 0 {
		out.WriteString("\nCalled from files that did not change:\n")
	}
	for _, caller := range s.Callers {
		fmt.Fprintf(&out, "%s:%d  %s\n", shownName(caller.Path), caller.Line, shownName(caller.Symbol))
	}
	if s.CallersTruncated {
		out.WriteString("~ There may be more callers: the search for them reached a limit.\n")
	}
	if s.store == nil {
		out.WriteString("~ With no snapshots, this is what the editing tools reported. Edits from the shell are missing.\n")
	} else if !s.Exact {
		out.WriteString("~ Not exact: a snapshot was late or missing, or someone else changed these files too.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func lineCount(sign string, lines *int) string {
	if lines == nil {
		return "–"
	}
	return sign + strconv.Itoa(*lines)
}

// shownName quotes a name that has anything in it that a terminal would not just show.
func shownName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }) {
		return strconv.QuoteToGraphic(name)
	}
	return name
}

// WriteJSON also escapes the control characters that JSON would allow, since a terminal may obey them.
func (s *Set) WriteJSON(w io.Writer) error {
	var plain, out strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s.Changes); err != nil {
		return err
	}
	for _, r := range plain.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteShownPatch is Patch for a terminal: without control sequences, and with secrets masked.
func (s *Set) WriteShownPatch(ctx context.Context, w io.Writer) error {
	patch, into := io.Pipe()
	defer patch.Close()
	go func() { into.CloseWithError(s.Patch(ctx, into)) }()
	var file strings.Builder
	for lines := bufio.NewReader(patch); ; {
		line, err := lines.ReadString('\n')
		// Secrets are masked a file at a time, since a private key has many lines.
		if file.Len() > 0 && (line == "" || strings.HasPrefix(line, "diff --git ")) {
			// The mask of a key with no end reaches to the end of the text, so the last line feed stays out of it.
			if _, err := fmt.Fprintln(w, mask.Secrets(strings.TrimSuffix(file.String(), "\n"))); err != nil {
				return err
			}
			file.Reset()
		}
		switch {
		case line != "": // Controls go line by line, so that a sequence that never ends hides no more than its line.
			file.WriteString(withoutKeyBody(session.StripControls(strings.TrimSuffix(line, "\n"))) + "\n")
		case errors.Is(err, io.EOF):
			return nil
		default:
			return err
		}
	}
}

// withoutKeyBody masks a line of a patch that may be from a key. A hunk's header quotes a line from above the hunk.
func withoutKeyBody(line string) string {
	start := min(len("+"), len(line))
	if strings.HasPrefix(line, "@@ ") {
		start = strings.LastIndex(line, "@@") + len("@@")
	}
	if mask.IsKeyBody(line[start:]) {
		return line[:start] + mask.Mark
	}
	return line
}
