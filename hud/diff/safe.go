package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"agent-hud/session"
	"agent-hud/session/mask"
)

// controlsNote follows a line that lost control characters, which could otherwise hide something from a reviewer.
const controlsNote = " [control characters]"

func safeName(name string) string {
	return mask.Secrets(strings.ReplaceAll(session.StripControls(name), "\n", " "))
}

// safeHeading is for the line from above a hunk that git quotes as its function.
func safeHeading(heading string) string {
	if mask.IsKeyBody(heading) {
		return mask.Mark
	}
	return safeName(heading)
}

// safeTexts returns each line of a hunk without control characters or secrets. The old and the new text are each masked
// whole, since what gives a secret away may be on another line.
func safeTexts(lines []gitdiff.Line) []string {
	plain := make([]string, len(lines))
	for i, l := range lines {
		text := strings.ToValidUTF8(strings.TrimSuffix(strings.TrimSuffix(l.Line, "\n"), "\r"), "\uFFFD")
		if plain[i] = session.StripControls(text); plain[i] != text {
			plain[i] += controlsNote
		}
		if mask.IsKeyBody(plain[i]) {
			plain[i] = mask.Mark
		}
	}
	safe := make([]string, len(lines))
	copy(safe, plain)
	for _, otherSide := range []gitdiff.LineOp{gitdiff.OpAdd, gitdiff.OpDelete} {
		var indexes []int
		var side []string
		for i, l := range lines {
			if l.Op != otherSide {
				indexes, side = append(indexes, i), append(side, plain[i])
			}
		}
		for n, text := range maskLines(side) {
			if text != side[n] {
				safe[indexes[n]] = text
			}
		}
	}
	return safe
}

// maskLines masks lines as one text. A secret of several lines becomes one mark, so the lines that it took are put back
// as marks.
func maskLines(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	masked := strings.Split(mask.Secrets(strings.Join(lines, "\n")), "\n")
	if len(masked) == len(lines) {
		return masked
	}
	aligned := make([]string, 0, len(lines))
	for _, d := range lcs.DiffLines(lines, masked) {
		aligned = append(aligned, lines[len(aligned):d.Start]...)
		aligned = append(aligned, masked[d.ReplStart:min(d.ReplEnd, d.ReplStart+d.End-d.Start)]...)
		for len(aligned) < d.End {
			aligned = append(aligned, mask.Mark)
		}
	}
	return append(aligned, lines[len(aligned):]...)
}
