package hosttest

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// optionalParts holds a host's own methods and the defaults to the same contracts.
func (s Suite) optionalParts(t *testing.T, r Recording) {
	p := s.play(t, r)
	summaries := p.summarize(p.fromHooks, p.fromRecords)
	for id, rec := range p.sessions {
		p.checkServers(rec)
		p.checkWindow(rec, summaries[id].Model)
		p.checkCard(rec)
	}
	if decoder, ok := s.Host.(host.StatusLineDecoder); ok {
		p.checkStatusLine(decoder, r.StatusLines)
	}
}

func (p *replay) checkServers(rec registry.Record) {
	previous := ""
	for _, server := range host.MCPServers(p.Host, rec) {
		if server.Name <= previous {
			p.t.Errorf("MCP server %q follows %q: names must be sorted and distinct", server.Name, previous)
		}
		previous = server.Name
	}
}

func (p *replay) checkWindow(rec registry.Record, model string) {
	const size = 200_000
	window := host.ContextWindow(p.Host, rec, host.NoBudget)
	if w := window(model, size, ""); w.Tokens > size || w.Reserve < 0 || w.Reserve >= w.Tokens {
		p.t.Errorf("a model of %d tokens has the window %+v", size, w)
	}
	if w := window(model, 0, ""); w.Tokens != 0 && !w.Inferred {
		p.t.Errorf("a model of unknown size has the window %+v, not marked as inferred", w)
	}
}

func (p *replay) checkCard(rec registry.Record) {
	records := strings.Join(slices.Collect(maps.Values(readFiles(p.t, p.dir))), "")
	if state := host.FindCard(p.Host, rec, host.NoBudget); state == host.CardUnknown {
		p.t.Error("FindCard cannot read a complete history")
	} else if !strings.Contains(records, guidance.CardMark) {
		Equal(p.t, "the card in a history without one", state, host.CardNeverSent)
	}
	if _, ok := p.Host.(host.CardFinder); ok {
		rec.ID, rec.Transcript, rec.Origin = "missing", rec.Transcript+".missing", ""
		Equal(p.t, "the card in a missing history", host.FindCard(p.Host, rec, host.NoBudget), host.CardUnknown)
	}
}

func (p *replay) checkStatusLine(decoder host.StatusLineDecoder, inputs []string) {
	at, bad := time.Unix(1_900_000_000, 0), slices.Clone(garbage)
	for _, input := range inputs {
		e, err := decoder.DecodeStatusLine([]byte(input), at)
		check(p.t, err)
		if _, known := p.sessions[e.Session]; !known || e.Kind != session.HostFigures || e.Figures == nil || !e.At.Equal(at) {
			p.t.Errorf("a status line gave %+v", e)
		}
		bad = append(bad, input[:len(input)/2])
	}
	for _, input := range bad {
		if _, err := decoder.DecodeStatusLine([]byte(input), at); err == nil {
			p.t.Errorf("the status line accepted %.80q", input)
		}
	}
}
