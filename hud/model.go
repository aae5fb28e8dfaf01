package hud

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"agent-hud/feed"
	"agent-hud/internal/config"
	"agent-hud/theme"
)

type (
	snapshotMsg feed.Snapshot
	// alarmMsg carries the time that it was set for.
	alarmMsg   time.Time
	troubleMsg string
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
	// confirmed is what a yes to the question does.
	confirmed tea.Cmd
	control   Control

	frame frame
	alarm time.Time // the earliest one that is set
}

func newModel(snapshots <-chan feed.Snapshot, opts Options, getenv func(string) string, clock func() time.Time) *model {
	m := &model{
		scene:     scene{demo: opts.Demo, live: true, layout: opts.Display.Layout},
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
			m.cursor = cursor{}
		}
		m.Snapshot, cmd = feed.Snapshot(msg), m.receive
	case alarmMsg:
		if m.alarm.Equal(time.Time(msg)) {
			m.alarm = time.Time{}
		}
	case troubleMsg:
		m.trouble = string(msg)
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
		m.terminal.Background = theme.LightBackground
		if msg.IsDark() {
			m.terminal.Background = theme.DarkBackground
		}
		m.chooseTheme()
	default:
		return m, nil
	}
	m.redraw()
	return m, tea.Batch(cmd, m.setAlarm())
}

func (m *model) View() tea.View {
	view := tea.NewView(m.frame.content)
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

// receive waits for the next snapshot. If the feed ends, its last one stays up.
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
	if sec, ok := m.open(); ok {
		m.frame, m.cursor = m.browser(sec, m.cursor.follow(sec))
		return
	}
	m.frame, m.cursor = m.overview(), cursor{}
}

// open is the section that the cursor is in.
func (m *model) open() (section, bool) {
	if m.cursor.title == "" {
		return section{}, false
	}
	return m.cursor.find(append(m.sections(), m.arrangement()))
}

// setAlarm is the pane's only timer. It rings when something on screen goes out of date.
func (m *model) setAlarm() tea.Cmd {
	at := m.frame.until
	if at.IsZero() || !m.alarm.IsZero() && !at.Before(m.alarm) {
		return nil
	}
	m.alarm = at
	return tea.Tick(at.Sub(m.now), func(time.Time) tea.Msg { return alarmMsg(at) })
}
