package doctor

import (
	"slices"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

const (
	// auditedSessions is how many of a host's latest sessions are searched.
	auditedSessions = 5
	noveltiesShown  = 8
)

// checkRecords reports usage data in a host's latest records that we do not know how to count.
func (c checker) checkRecords() {
	for _, h := range c.hosts {
		auditor, ok := h.(host.Auditor)
		if !ok {
			continue
		}
		sessions := slices.DeleteFunc(registry.All(), func(rec registry.Record) bool { return rec.Host != h.Name() })
		var found []host.Novelty
		for _, rec := range sessions[:min(len(sessions), auditedSessions)] {
			auditor.Audit(rec, func(n host.Novelty) {
				if len(found) < noveltiesShown && !slices.Contains(found, n) {
					found = append(found, n)
					c.report(finding{subject: h.Name(), result: recordsUnknown, novelty: n, name: rec.ID})
				}
			})
		}
	}
}

var noveltyNames = map[host.NoveltyKind]string{
	host.NewUsageField:   "an unknown usage field",
	host.NewStep:         "an unknown type of iteration",
	host.NewRate:         "a rate that we have no price for",
	host.UncountedRecord: "tokens in a record that we do not count",
	host.UncountedFile:   "tokens in a file that we do not count",
}
