package corpus

import "slices"

// Row is a caller as a tool lists it.
type Row struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Certainty string `json:"certainty"`
}

// Share is a part of a whole.
type Share struct{ Part, Whole int }

// Percent is NaN for a share of nothing.
func (s Share) Percent() float64 { return 100 * float64(s.Part) / float64(s.Whole) }

func (s *Share) count(in bool) {
	s.Whole++
	if in {
		s.Part++
	}
}

// Verdict says how an answer falls short at one line.
type Verdict string

// The verdicts.
const (
	Wrong      Verdict = "wrong"      // listed, but no call of the definition
	Missed     Verdict = "missed"     // a call that is not listed
	Unresolved Verdict = "unresolved" // a call that is listed, but not as resolved
)

// Fault is a line at which an answer falls short.
type Fault struct {
	Verdict    Verdict
	Definition string
	Row
}

// Score sums up a tool's answers.
type Score struct {
	Found, Resolved      Share // of the true calls
	Right, ResolvedRight Share // of the rows, and of the resolved rows
	Unjudged             int   // rows at calls whose target is unknown
	Faults               []Fault
}

// Add scores the rows that a tool gave as the callers of d. Calls on one line count as one, and so do rows.
func (s *Score) Add(truth Truth, d Definition, rows []Row) {
	var certain, possible, unknown []Call
	for _, call := range truth.Calls {
		if len(call.Targets) == 0 && call.Name == d.Name() {
			unknown = append(unknown, call)
		}
		if slices.ContainsFunc(call.Targets, func(id string) bool { return id == d.ID || slices.Contains(d.Through, id) }) {
			possible = append(possible, call)
		}
		sameLine := func(other Call) bool { return other.Path == call.Path && other.Line == call.Line }
		if slices.Equal(call.Targets, []string{d.ID}) && !slices.ContainsFunc(certain, sameLine) {
			certain = append(certain, call)
		}
	}
	for _, call := range certain {
		s.addCall(d, call, rows)
	}
	seen := map[Row]bool{}
	for _, row := range rows {
		if seen[row] {
			continue
		}
		seen[row] = true
		right := slices.ContainsFunc(possible, row.isAt)
		if !right && slices.ContainsFunc(unknown, row.isAt) {
			s.Unjudged++
			continue
		}
		s.Right.count(right)
		if row.isResolved() {
			s.ResolvedRight.count(right)
		}
		if !right {
			s.Faults = append(s.Faults, Fault{Wrong, d.ID, row})
		}
	}
}

func (s *Score) addCall(d Definition, call Call, rows []Row) {
	listed := slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return !row.isAt(call) })
	resolved := slices.ContainsFunc(listed, Row.isResolved)
	s.Found.count(len(listed) > 0)
	s.Resolved.count(resolved)
	if len(listed) == 0 {
		s.Faults = append(s.Faults, Fault{Missed, d.ID, Row{Path: call.Path, Line: call.Line}})
	} else if !resolved {
		s.Faults = append(s.Faults, Fault{Unresolved, d.ID, listed[0]})
	}
}

func (r Row) isAt(call Call) bool {
	return r.Path == call.Path && (r.Line == call.Line || r.Line == call.Start)
}

func (r Row) isResolved() bool { return r.Certainty == "resolved" }
