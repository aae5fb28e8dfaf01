package sparse_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agent-hud/internal/proptest"
	"agent-hud/internal/sparse"
)

type Inner struct {
	Count int `json:"count"`
}

type sample struct {
	Inner
	Text     string `json:"text,omitempty"`
	Untagged bool
	Skipped  int              `json:"-"`
	At       time.Time        `json:"at,omitzero"`
	Nested   Inner            `json:"nested"`
	Pointer  *Inner           `json:"pointer"`
	Zero     *int             `json:"zero"`
	List     []Inner          `json:"list"`
	ByName   map[string]Inner `json:"by_name"`
}

func drawSample(t *rapid.T) sample {
	inner := rapid.Make[Inner]()
	s := sample{
		Inner: inner.Draw(t, "embedded"), Text: rapid.String().Draw(t, "text"), Untagged: rapid.Bool().Draw(t, "untagged"),
		Nested: inner.Draw(t, "nested"), Pointer: rapid.Ptr(inner, true).Draw(t, "pointer"), Zero: rapid.Ptr(rapid.Just(0), true).Draw(t, "zero"),
	}
	if rapid.Bool().Draw(t, "the rest") {
		s.At = time.Unix(rapid.Int64Range(0, 1<<32).Draw(t, "at"), 0).UTC()
		s.List, s.ByName = rapid.SliceOfN(inner, 1, 3).Draw(t, "list"), rapid.MapOfN(rapid.String(), inner, 1, 3).Draw(t, "map")
	}
	return s
}

func TestEachSideReadsWhatEncodingJSONWritesAndTheReverse(t *testing.T) {
	proptest.Seed()
	rapid.Check(t, func(t *rapid.T) {
		want := drawSample(t)
		for _, marshal := range []func(any) ([]byte, error){sparse.Marshal, json.Marshal} {
			for _, unmarshal := range []func([]byte, any) error{sparse.Unmarshal, json.Unmarshal} {
				var got sample
				raw, err := marshal(want)
				if err == nil {
					err = unmarshal(raw, &got)
				}
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s gave %+v, %v", raw, got, err)
				}
			}
		}
	})
}

func TestOnlyFieldsThatAreSetAreWritten(t *testing.T) {
	raw, err := sparse.Marshal(sample{Inner: Inner{1}, Skipped: 2, List: []Inner{}, Pointer: &Inner{}})
	if want := `{"count":1,"pointer":{}}`; string(raw) != want || err != nil {
		t.Errorf("got %s, %v; want %s", raw, err, want)
	}
}

func TestBadInputIsAnError(t *testing.T) {
	for _, raw := range []string{``, `{"count":1`, `{"count":1} x`, `[]`, `{"count":"1"}`, `{"nested":3}`, `{"at":{}}`, `{"zero":{}}`} {
		if err := sparse.Unmarshal([]byte(raw), new(sample)); err == nil {
			t.Errorf("%q was accepted", raw)
		}
	}
}
