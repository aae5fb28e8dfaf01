package hud

import (
	"cmp"
	"context"

	tea "charm.land/bubbletea/v2"

	"agent-hud/hud/diff"
	"agent-hud/session/mask"
)

// diffRead is a request that has had no reply yet.
type diffRead struct {
	view   *diffView
	cancel context.CancelFunc
}

// diffMsg is the reply to the request that opened view.
type diffMsg struct {
	view    *diffView
	content *diff.Diff
	patch   Patch
	err     error
}

// openDiff shows a turn's diff, or only one file of it.
func (m *model) openDiff(turn int, paths ...string) tea.Cmd {
	m.help, m.diff = false, &diffView{turn: turn, paths: paths}
	return m.readDiff()
}

// readDiff reads one diff at a time. A large one takes seconds and much memory, which each further key would multiply.
func (m *model) readDiff() tea.Cmd {
	if m.diffRead != nil || m.diff == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	m.diffRead = &diffRead{m.diff, cancel}
	view, control, sum := m.diff, m.control, m.Session
	return func() tea.Msg {
		defer cancel()
		patch, err := control.Patch(ctx, sum, view.turn, view.paths...)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return diffMsg{view: view, err: err}
		}
		content, err := diff.Parse(patch.Text)
		return diffMsg{view, content, patch, err}
	}
}

// cancelUnwantedRead stops the read of a diff that the user has left.
func (m *model) cancelUnwantedRead() {
	if m.diffRead != nil && m.diffRead.view != m.diff {
		m.diffRead.cancel()
	}
}

func (m *model) onDiff(msg diffMsg) tea.Cmd {
	m.diffRead = nil
	if msg.view != m.diff {
		return m.readDiff() // The user has left it, or asked for another.
	}
	if msg.err != nil {
		m.diff.failure = mask.Secrets(msg.err.Error())
		return nil
	}
	m.diff.content, m.diff.root, m.diff.inexact = msg.content, msg.patch.Root, !msg.patch.Exact
	return nil
}

// selectedTurn is the turn under the cursor in the timeline, or else the one that Files lists.
func (m *model) selectedTurn() int {
	turns := m.Session.Turns
	switch {
	case m.cursor.title == turnsTitle && m.cursor.index < len(turns):
		return turns[len(turns)-1-m.cursor.index].N
	case m.wholeSession || len(turns) == 0:
		return AllTurns
	}
	return turns[len(turns)-1].N
}

// selectedFile is the path of the file at the top of the diff or under the cursor, if there is one.
func (m *model) selectedFile() string {
	if m.diff != nil && !m.diff.isEmpty() {
		return m.diff.file().Path
	}
	if sec, open := m.openSection(); open && m.diff == nil && sec.title == filesTitle && m.cursor.index < sec.size {
		return sec.row(m.cursor.index).key
	}
	return ""
}

func (m *model) showDiff() tea.Cmd {
	if m.Session.ID == "" {
		return nil
	}
	return m.openDiff(m.selectedTurn())
}

func (m *model) scrollDiff(lines int) {
	if m.diff.isEmpty() {
		return
	}
	// A heading stays on screen anyway, so the top is below it.
	m.diff.top = min(max(max(m.diff.top, 1)+lines, 0), m.lastTop(m.diff.content, &m.colours))
}

// pageDiff moves by half a screen of rows, since a long line takes several.
func (m *model) pageDiff(step int) {
	if m.diff.isEmpty() {
		return
	}
	lines, all := 0, m.diff.content
	for i, rows := m.diff.top, 0; i >= 0 && i < len(all.Lines) && rows < max(m.diffRoom()/2, 1); i += step {
		lines, rows = lines+step, rows+len(m.diffLine(all, i, &m.colours))
	}
	m.scrollDiff(lines)
}

func (m *model) cycleDiffFile(step int) {
	if !m.diff.isEmpty() {
		files := m.diff.content.Files
		m.diff.top = files[(m.diff.content.Lines[m.diff.top].File+step+len(files))%len(files)].Start
	}
}

func (m *model) openPager() tea.Cmd {
	if !m.canAct() || m.diff == nil || m.diff.isEmpty() {
		return nil
	}
	return runInTerminal(&program{Cmd: m.control.Pager(m.diff.content.Plain), keepOutput: true})
}

func (m *model) openEditor() tea.Cmd {
	path := m.selectedFile()
	if !m.canAct() || path == "" {
		return nil
	}
	dir := m.Session.Cwd
	if m.diff != nil {
		dir = m.diff.root // The agent may have moved since that turn.
	}
	editor, err := m.control.Editor(dir, path)
	if err != nil {
		m.actionError = mask.Secrets(err.Error())
		return nil
	}
	return runInTerminal(&program{Cmd: editor})
}
