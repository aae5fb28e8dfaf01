package corpus

import (
	"reflect"
	"testing"
)

func TestScoreFollowsTheRules(t *testing.T) {
	save := Definition{ID: "store.py:Disk.save", Through: []string{"store.py:Store.save"}}
	call := func(start, line int, name string, targets ...string) Call {
		return Call{Path: "app.py", Start: start, Line: line, Name: name, Targets: targets}
	}
	truth := Truth{Definitions: []Definition{save, {ID: "form.py:Cache.save"}}, Calls: []Call{
		call(1, 1, "save", save.ID),
		call(1, 1, "save", save.ID),
		call(2, 3, "save", save.ID),
		call(4, 4, "save", save.ID),
		call(5, 5, "save", "store.py:Store.save"),
		call(6, 6, "save", "store.py:Store.save"),
		call(7, 7, "save", save.ID, "form.py:Cache.save"),
		call(8, 8, "save"),
		call(9, 9, "load"),
		call(10, 10, "save", "form.py:Form.save"),
	}}
	row := func(line int, certainty string) Row { return Row{"app.py", line, certainty} }

	var got Score
	got.Add(truth, save, []Row{
		row(1, "resolved"), row(1, "resolved"), row(2, "text"), row(5, "likely"), row(8, "resolved"), row(9, "text"), row(10, "resolved"),
	})
	want := Score{
		Found: Share{2, 3}, Resolved: Share{1, 3}, Right: Share{3, 5}, ResolvedRight: Share{1, 2}, Unjudged: 1,
		Faults: []Fault{
			{Unresolved, save.ID, row(2, "text")},
			{Missed, save.ID, row(4, "")},
			{Wrong, save.ID, row(9, "text")},
			{Wrong, save.ID, row(10, "resolved")},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if sample := truth.Sample(5); !reflect.DeepEqual(sample, []Definition{save}) {
		t.Errorf("sample = %v", sample)
	}
}
