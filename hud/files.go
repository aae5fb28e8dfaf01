package hud

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agent-hud/session"
	"agent-hud/session/mask"
	"agent-hud/theme"
)

const (
	filesTitle = "Files"
	// filesShown is the most rows in the overview, and callersShown the most call sites under a row.
	filesShown, callersShown = 6, 12
	// uncountedAllowed is how many files, such as pictures, may have no count of lines before the title counts files instead.
	uncountedAllowed = 10
)

// changes are those that Files lists. They are nil until they are known.
func (s scene) changes() *session.Changes {
	if s.wholeSession {
		return s.SessionChanges
	}
	return s.TurnChanges
}

func (s scene) filesSection(int) section {
	changes := s.changes()
	if changes == nil {
		return s.editedFilesSection()
	}
	files := changes.Files
	if len(files) == 0 && !s.wholeSession && (s.SessionChanges == nil || len(s.SessionChanges.Files) == 0) {
		return section{}
	}
	shown := min(len(files), filesShown)
	hints := []hint{{"enter", "diff"}, {"a", "all turns"}, {"e", "edit"}}
	if s.wholeSession {
		hints[1].description = "this turn"
	}
	if len(files) == 0 {
		hints = hints[1:2]
	}
	return section{
		hints:       hints,
		title:       filesTitle,
		summary:     s.changesSummary(changes),
		size:        len(files),
		row:         func(i int) row { return s.changedFileRow(files[i], changes) },
		key:         func(i int) string { return files[i].Path },
		overview:    firstIndexes(shown),
		withSubline: shown,
	}
}

func (s scene) changesSummary(changes *session.Changes) line {
	scope := "this turn"
	if s.wholeSession {
		scope = "all turns"
	}
	var added, removed, counted int
	for _, f := range changes.Files {
		if f.Added != nil && f.Removed != nil {
			added, removed, counted = added+*f.Added, removed+*f.Removed, counted+1
		}
	}
	total := s.lineCounts(added, removed)
	// A snapshot stores only so many files. The lines of a few would pass for those of all.
	if total == nil || len(changes.Files)-counted > uncountedAllowed {
		total = styled(theme.Muted, plural(len(changes.Files), "file"))
	}
	if !changes.Exact {
		total = concat(styled(theme.Muted, "~"), total)
	}
	return join(space(2), styled(theme.Muted, scope), total)
}

func (s scene) changedFileRow(f session.ChangedFile, changes *session.Changes) row {
	name := mask.Secrets(f.Path)
	r := row{key: f.Path, mark: s.changeMark(f.Change), text: pathLine(name), isPath: true, full: name, facts: []string{string(f.Change)}}
	if f.From != nil {
		r.facts[0] += " from " + mask.Secrets(*f.From)
	}
	if f.Added != nil && f.Removed != nil {
		r.figure = s.lineCounts(*f.Added, *f.Removed)
	} else {
		r.figure, r.facts = styled(theme.Muted, s.th.Unknown), append(r.facts, "lines not counted")
	}
	var callers []session.Caller
	for _, c := range changes.Callers {
		if c.DefinedIn == f.Path {
			callers = append(callers, c)
		}
	}
	r.subline = styled(theme.Muted, callersText(callers, changes.CallersTruncated))
	for _, c := range callers[:min(len(callers), callersShown)] {
		r.facts = append(r.facts, mask.Secrets(fmt.Sprintf("%s:%d calls %s", c.Path, c.Line, c.Symbol)))
	}
	if more := len(callers) - callersShown; more > 0 {
		r.facts = append(r.facts, fmt.Sprintf("+%d more", more))
	}
	if changes.CallersTruncated {
		r.facts = append(r.facts, "callers may be missing")
	}
	return r
}

func (s scene) changeMark(change session.Change) line {
	switch change {
	case session.FileAdded:
		return styled(s.figureRole(theme.Good), "+")
	case session.FileDeleted:
		return styled(s.figureRole(theme.Bad), s.th.Minus)
	case session.FileRenamed:
		return styled(theme.Muted, s.th.Moved)
	case session.FileModified:
		return styled(theme.Muted, "~")
	}
	return styled(theme.Muted, s.th.Dot)
}

// callersText is empty if none was found: the graph misses too many calls to say that there are none.
func callersText(callers []session.Caller, truncated bool) string {
	if len(callers) == 0 {
		return ""
	}
	symbols, files := map[string]bool{}, map[string]bool{}
	for _, c := range callers {
		symbols[c.Symbol], files[c.Path] = true, true
	}
	subject := mask.Secrets(callers[0].Symbol)
	if len(symbols) > 1 {
		subject = plural(len(symbols), "function")
	}
	if truncated {
		return fmt.Sprintf("%s: %d+ callers in %d+ other files", subject, len(callers), len(files))
	}
	return subject + ": " + plural(len(callers), "caller") + " in " + plural(len(files), "other file")
}

// editedFilesSection lists what the editing tools reported. It stands in while the changes on disk are not known.
func (s scene) editedFilesSection() section {
	files := s.Session.Files
	if len(files) == 0 {
		return section{}
	}
	var added, removed int
	for _, f := range files {
		added, removed = added+f.Added, removed+f.Removed
	}
	return section{
		title:   filesTitle,
		summary: join(space(2), styled(theme.Muted, fmt.Sprintf("%d edited", len(files))), s.lineCounts(added, removed)),
		size:    len(files),
		key:     func(i int) string { return files[i].Path },
		row: func(i int) row {
			f := files[i]
			return row{
				key: f.Path, mark: styled(theme.Muted, s.th.Dot), text: pathLine(f.Path), isPath: true, figure: s.lineCounts(f.Added, f.Removed),
				full: f.Path, facts: []string{plural(f.Added, "line") + " added", fmt.Sprintf("%d removed", f.Removed)},
			}
		},
		overview: firstIndexes(min(len(files), filesShown)),
	}
}

func (s scene) lineCounts(added, removed int) line {
	var plus, minus line
	if added > 0 {
		plus = styled(s.figureRole(theme.Good), "+"+strconv.Itoa(added))
	}
	if removed > 0 {
		minus = styled(s.figureRole(theme.Bad), s.th.Minus+strconv.Itoa(removed))
	}
	return join(space(1), plus, minus)
}

// pathLine shows a path with its directory muted.
func pathLine(name string) line {
	i := strings.LastIndexByte(name, '/') + 1
	return concat(styled(theme.Muted, name[:i]), styled(theme.Text, name[i:]))
}

// toggleScope switches Files, and an open diff, between this turn's changes and the session's.
func (m *model) toggleScope() tea.Cmd {
	if m.diff == nil {
		m.wholeSession = !m.wholeSession
		return nil
	}
	m.wholeSession, m.cursor = m.diff.turn != AllTurns, cursor{}
	return m.showDiff()
}
