package monitor

import (
	"fmt"
	"time"

	"agent-hud/host"
	"agent-hud/host/all"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

// forecastGrace is how long a forecast outlives the work of an account's agents, so that it holds still between turns.
const forecastGrace = time.Minute

type limitKey struct{ account, name string }

// paces follows each usage limit of each account.
type paces map[limitKey]*session.Pace

// forecast takes the sessions' readings, and returns the forecasts by session.
func (p paces) forecast(sessions []session.Summary, accountOf func(id string) string, now time.Time) map[string][]session.Forecast {
	keys := map[string][]limitKey{}
	working, stopped := map[string]bool{}, map[string]time.Time{}
	for _, s := range sessions {
		if len(s.Limits) == 0 {
			continue
		}
		account := accountOf(s.ID)
		if s.Phase == session.Active {
			working[account] = true
		} else if s.Since.After(stopped[account]) {
			stopped[account] = s.Since
		}
		for _, limit := range s.Limits {
			key := limitKey{account, limit.Name}
			if p[key] == nil {
				p[key] = new(session.Pace)
			}
			p[key].Observe(limit, now)
			keys[s.ID] = append(keys[s.ID], key)
		}
	}
	forecasts := map[string][]session.Forecast{}
	for id, ofSession := range keys {
		for _, key := range ofSession {
			f, ok := p[key].Forecast(now)
			if end := stopped[key.account].Add(forecastGrace); !working[key.account] && end.Before(f.Until) {
				f.Until = end
			}
			if ok && now.Before(f.Until) {
				forecasts[id] = append(forecasts[id], f)
			}
		}
	}
	return forecasts
}

// accountOf tells the accounts of sessions apart. A session whose account is not known stands alone.
func accountOf(id string) string {
	rec, _ := registry.Load(id)
	h, _ := all.Named(rec.Host)
	if historian, ok := h.(host.Historian); ok && rec.Env != nil {
		return fmt.Sprint(rec.Host, historian.Accounts(rec.Env))
	}
	return id
}
