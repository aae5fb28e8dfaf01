package session

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestRecordHoldsWhatMarshalWouldWrite(t *testing.T) {
	seedRapid()
	rapid.Check(t, func(t *rapid.T) {
		hooked, logged := anyHistory(t)
		odd := Event{Kind: TurnEnded, At: time.Unix(1, 0), Text: "\"<\n認\xff", RunningAgents: new([]string{}), Cost: new(Money(0))}
		for _, e := range slices.Concat(hooked, logged, []Event{odd}) {
			got, err := e.Record()
			want, _ := json.Marshal(record{Version: recordVersion, Event: e.Masked()})
			var gotFields, wantFields record
			if err := errors.Join(err, json.Unmarshal(got, &gotFields), json.Unmarshal(want, &wantFields)); err != nil || !reflect.DeepEqual(gotFields, wantFields) {
				t.Fatalf("got %s (%v)\nwant %s", got, err, want)
			}
		}
	})
}
