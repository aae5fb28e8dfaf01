package hud

import (
	"fmt"

	"agent-hud/session"
	"agent-hud/theme"
)

func (s scene) mcpSection(int) section {
	if len(s.MCP) == 0 {
		return section{}
	}
	servers, failed := urgentFirst(s.MCP, func(m session.Server) bool { return m.State == session.ServerFailed })
	summary := styled(theme.Muted, plural(len(servers), "server"))
	if failed > 0 {
		summary = styled(theme.Bad, fmt.Sprintf("%d failed", failed))
	}
	return section{
		title:       "MCP",
		summary:     summary,
		size:        len(servers),
		row:         func(i int) row { return s.serverRow(servers[i]) },
		urgent:      failed,
		overview:    firstIndexes(failed),
		detailsOnly: failed == 0,
	}
}

func (s scene) serverRow(m session.Server) row {
	r := row{key: m.Name, text: styled(theme.Text, m.Name), figure: styled(theme.Muted, string(m.State)), full: m.Name}
	switch m.State {
	case session.ServerFailed:
		r.mark, r.figure = styled(theme.Bad, s.th.Failed), styled(theme.Bad, string(m.State))
	case session.ServerConnected:
		r.mark = styled(s.figureRole(theme.Good), s.th.Live)
	default:
		r.mark, r.facts = styled(theme.Muted, s.th.Rest), []string{"not heard from yet"}
	}
	return r
}
