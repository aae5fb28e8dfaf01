package host

import (
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"agent-hud/internal/registry"
)

// Auditor is a Host that can search its records for usage data that we do not know how to count.
// That takes longer than reading them, so only `doctor` asks.
type Auditor interface {
	// Audit searches the end of each of a session's files. It may report a thing many times.
	Audit(rec registry.Record, report func(Novelty))
}

// Novelty is something in a host's records that we do not know.
type Novelty struct {
	Kind NoveltyKind
	Name string
}

// NoveltyKind says what kind of thing a Novelty names.
type NoveltyKind int

// The kinds of novelty.
const (
	NewUsageField   NoveltyKind = iota // a count that is not zero
	NewStep                            // a type of step within one reply
	NewRate                            // a speed, tier or region that may have its own price
	UncountedRecord                    // a type of record that has tokens
	UncountedFile                      // a file that has tokens
)

const (
	// auditedBytes is how much of a file's end is searched.
	auditedBytes = 2 << 20
	auditedDepth = 5
)

// AuditedRecords yields the last records of a file.
func AuditedRecords(path string) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		for _, line := range LastLines(path, auditedBytes) {
			if !FieldsOf(line).Empty() && !yield(gjson.ParseBytes(line)) {
				return
			}
		}
	}
}

// Counts calls found with the path of each number above zero in an object and those inside it,
// except below the members to skip.
func Counts(object gjson.Result, skip []string, found func(path string)) {
	var walk func(value gjson.Result, prefix string, depth int)
	walk = func(value gjson.Result, prefix string, depth int) {
		for name, member := range value.ForEach {
			switch {
			case slices.Contains(skip, name.Str):
			case member.Num > 0:
				found(prefix + name.Str)
			case member.IsObject() && depth < auditedDepth:
				walk(member, prefix+name.Str+".", depth+1)
			}
		}
	}
	if object.IsObject() {
		walk(object, "", 0)
	}
}
