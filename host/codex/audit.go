package codex

import (
	"slices"
	"strings"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

// Audit implements host.Auditor.
func (Host) Audit(rec registry.Record, report func(host.Novelty)) {
	known := slices.Concat(tokenNames, []string{"reasoning_output_tokens", "total_tokens"})
	for line := range host.AuditedRecords(rec.Transcript) {
		switch kind, payload := line.Get("type").Str, line.Get("payload"); {
		case kind == "token_usage_record":
			host.Counts(payload.Get("usage"), known, func(path string) { report(host.Novelty{Kind: host.NewUsageField, Name: path}) })
		case kind == "compacted", payload.Get("type").Str == "token_count": // These repeat what was counted.
		default:
			host.Counts(payload, nil, func(path string) {
				if strings.HasSuffix(path, "usage.input_tokens") {
					report(host.Novelty{Kind: host.UncountedRecord, Name: kind})
				}
			})
		}
	}
}
