package workday

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"time"
)

func TestTranscriptIsRepeatableJSON(t *testing.T) {
	var first, second bytes.Buffer
	for _, out := range []*bytes.Buffer{&first, &second} {
		s := New("day", 1, time.Unix(0, 0))
		if err := errors.Join(s.WriteTurns(out, 500_000), s.WriteShortTurns(out, 50_000)); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Error("one seed gave two transcripts")
	}
	for line := range bytes.Lines(first.Bytes()) {
		if !json.Valid(line) {
			t.Fatalf("not JSON: %s", line)
		}
	}
}
