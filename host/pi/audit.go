package pi

import (
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

// knownCounts are counted, or are a part or a sum of those that are.
var knownCounts = []string{"input", "output", "cacheRead", "cacheWrite", "cacheWrite1h", "reasoning", "totalTokens", "cost"}

// Audit implements host.Auditor.
func (Host) Audit(rec registry.Record, report func(host.Novelty)) {
	for entry := range host.AuditedRecords(rec.Transcript) {
		kind, usage := entry.Get("type").Str, entry.Get("usage")
		if kind == "message" {
			kind, usage = kind+"/"+entry.Get("message.role").Str, entry.Get("message.usage")
		}
		switch kind {
		case "message/assistant", "message/toolResult", "compaction", "branch_summary", "usage":
			host.Counts(usage, knownCounts, func(path string) { report(host.Novelty{Kind: host.NewUsageField, Name: path}) })
		default:
			host.Counts(entry, nil, func(path string) {
				if strings.HasSuffix(path, "usage.input") || strings.HasSuffix(path, "usage.output") {
					report(host.Novelty{Kind: host.UncountedRecord, Name: kind})
				}
			})
		}
	}
}
