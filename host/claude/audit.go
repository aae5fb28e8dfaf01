package claude

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
)

// auditedFiles bounds the search of one session's directory.
const auditedFiles = 300

// knownCounts are priced, or are part of a count that is. A fetch is free.
var knownCounts = []string{
	"input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens_details",
	"ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens", "web_search_requests", "web_fetch_requests",
}

// Audit implements host.Auditor.
func (Host) Audit(rec registry.Record, report func(host.Novelty)) {
	if !filepath.IsAbs(rec.Transcript) {
		return
	}
	s := &source{rec: rec}
	s.add(rec.Transcript, "")
	s.add(s.sideRequestsPath(), "")
	s.findSubagents()
	counted := map[string]bool{}
	for _, file := range s.progress.Files {
		if counted[file.Tail.Path] = true; len(counted) <= auditedFiles {
			for record := range host.AuditedRecords(file.Tail.Path) {
				auditRecord(record, report)
			}
		}
	}
	left := auditedFiles
	_ = filepath.WalkDir(filepath.Dir(s.subagentDir()), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || counted[path] || !strings.Contains(entry.Name(), ".jsonl") {
			return nil //nolint:nilerr // What cannot be read cannot be judged.
		}
		for record := range host.AuditedRecords(path) {
			if usagePlaces(record) != nil {
				report(host.Novelty{Kind: host.UncountedFile, Name: entry.Name()})
			}
		}
		if left--; left == 0 {
			return fs.SkipAll
		}
		return nil
	})
}

// usagePlaces lists the objects of a record that count tokens. A tool's result is no request:
// that of a subagent repeats one.
func usagePlaces(record gjson.Result) (places []string) {
	host.Counts(record, []string{"toolUseResult"}, func(path string) {
		for _, count := range []string{"input_tokens", "output_tokens"} {
			if place, ok := strings.CutSuffix(path, "usage."+count); ok {
				places = append(places, place+"usage")
			}
		}
	})
	return slices.Compact(places)
}

func auditRecord(record gjson.Result, report func(host.Novelty)) {
	kind := record.Get("type").Str
	if subtype := record.Get("subtype").Str + record.Get("attachment.type").Str + record.Get("data.type").Str; subtype != "" {
		kind += "/" + subtype
	}
	for _, place := range usagePlaces(record) {
		switch kind + " " + place {
		case "assistant message.usage", "attachment/model_call attachment.came.usage":
			auditUsage(record.Get(place), report)
		case "progress/agent_progress data.message.message.usage": // The subagent's own file has it too.
		default:
			report(host.Novelty{Kind: host.UncountedRecord, Name: kind})
		}
	}
}

func auditUsage(usage gjson.Result, report func(host.Novelty)) {
	newField := func(path string) { report(host.Novelty{Kind: host.NewUsageField, Name: path}) }
	host.Counts(usage, knownCounts, newField)
	for _, step := range usage.Get("iterations").ForEach {
		if kind := step.Get("type").Str; kind != messageStep && kind != advisorStep {
			report(host.Novelty{Kind: host.NewStep, Name: kind})
		}
		host.Counts(step, knownCounts, newField)
	}
	if speed := usage.Get("speed").Str; !knownSpeed(speed) {
		report(host.Novelty{Kind: host.NewRate, Name: "speed " + speed})
	}
	if tier := usage.Get("service_tier").Str; tier != "" && tier != "standard" {
		report(host.Novelty{Kind: host.NewRate, Name: "service tier " + tier})
	}
	if region := usage.Get("inference_geo").Str; !slices.Contains([]string{"", "global", "not_available", "us"}, region) {
		report(host.Novelty{Kind: host.NewRate, Name: "region " + region})
	}
}
