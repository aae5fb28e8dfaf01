package hud

import "agent-hud/theme"

func (s scene) helpScreen() frame {
	const keyColumn = 11
	entry := func(name line, meaning string) line {
		return concat(name.pad(keyColumn), styled(theme.Muted, meaning)).cut(s.innerWidth(), s.th.Ellipsis)
	}
	lines := []line{s.statusRow(), nil, s.rule(styled(theme.Strong, "Keys"), nil, s.innerWidth())}
	for _, a := range actions() {
		if help := a.Help(); help.Key != "" {
			lines = append(lines, entry(styled(theme.Text, help.Key), help.Desc))
		}
	}
	lines = append(lines, nil, s.rule(styled(theme.Strong, "Marks"), nil, s.innerWidth()),
		entry(styled(theme.Warn, s.th.Attention), "waits for you"),
		entry(styled(theme.Warn, s.th.Question), "asked you"),
		entry(styled(theme.Accent, s.th.Running), "under way"),
		entry(styled(theme.Good, s.th.Done), "done"),
		entry(styled(theme.Bad, s.th.Failed), "failed"),
		entry(styled(theme.Text, "~12"), "an estimate"),
		entry(styled(theme.Text, s.th.Unknown), "not known"),
	)
	lines = lines[:min(len(lines), max(s.height-1, 1))]
	return s.paint(s.withFooter(indent(1, lines...), s.hints(hint{"esc", "back"}, hint{"q", "quit"})))
}
