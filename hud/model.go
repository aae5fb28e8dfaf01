package hud

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"agent-hud/feed"
	"agent-hud/hud/diff"
	"agent-hud/internal/config"
	"agent-hud/theme"
)

type (
	snapshotMsg    feed.Snapshot
	actionErrorMsg string
)

type model struct {
	scene
	snapshots <-chan feed.Snapshot
	clock     func() time.Time
	display   config.Display
	terminal  theme.Terminal

	cursor cursor
	help   bool
	quit   bool
	// diff covers the overview or the open section, unless it is nil.
	diff     *diffView
	colours  diff.Highlighter
	diffRead *diffRead
	// onConfirm runs if the user answers the question with y.
	onConfirm tea.Cmd
	control   Control

	frame frame
	timer redrawTimer
}

func newModel(snapshots <-chan feed.Snapshot, opts Options, getenv func(string) string, clock func() time.Time) *model {
	m := &model{
		scene:     scene{demo: opts.Demo, interactive: true, layout: opts.Display.Layout},
		snapshots: snapshots,
		clock:     clock,
		display:   opts.Display,
		control:   opts.Control,
		terminal:  theme.Terminal{Getenv: getenv},
	}
	m.chooseTheme()
	return m
}

// Init asks for the background and does not wait: many terminals never answer.
func (m *model) Init() tea.Cmd { return tea.Batch(m.receive, tea.RequestBackgroundColor) }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case snapshotMsg:
		if msg.Session.ID != m.Session.ID {
			m.cursor, m.diff = cursor{}, nil
		}
		m.Snapshot, cmd = feed.Snapshot(msg), m.receive
	case redrawMsg:
		m.timer.fired(msg)
	case diffMsg:
		cmd = m.onDiff(msg)
	case actionErrorMsg:
		m.actionError = string(msg)
	case tea.KeyPressMsg:
		cmd = m.onKey(msg)
	case tea.MouseClickMsg:
		cmd = m.onClick(msg.Mouse())
	case tea.MouseWheelMsg:
		cmd = m.onWheel(msg.Mouse())
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		m.terminal.Colors = colorsOf(msg.Profile)
		m.chooseTheme()
	case tea.BackgroundColorMsg:
		m.terminal.Background = backgroundOf(msg)
		m.chooseTheme()
	default:
		return m, nil
	}
	m.cancelUnwantedRead()
	m.redraw()
	return m, tea.Batch(cmd, m.timer.schedule(m.frame.until, m.now))
}

func (m *model) View() tea.View {
	view := tea.NewView(m.frame.content)
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

// receive waits for the next snapshot. If the feed ends, the last one stays on screen.
func (m *model) receive() tea.Msg {
	if snap, ok := <-m.snapshots; ok {
		return snapshotMsg(snap)
	}
	return nil
}

func (m *model) chooseTheme() { m.th = theme.Choose(m.display.Theme, m.display.Glyphs, m.terminal) }

func (m *model) redraw() {
	m.now = m.clock()
	if m.help {
		m.frame = m.helpScreen()
		return
	}
	if m.diff != nil {
		m.frame = m.diffScreen(*m.diff, &m.colours)
		return
	}
	if sec, ok := m.openSection(); ok {
		m.frame, m.cursor = m.browser(sec, m.cursor.follow(sec))
		return
	}
	m.frame, m.cursor = m.overview(), cursor{}
}

// openSection returns the section that the cursor is in.
func (m *model) openSection() (section, bool) {
	if m.cursor.title == "" {
		return section{}, false
	}
	return m.cursor.find(append(m.sections(), m.layoutSection(), m.turnsSection()))
}
