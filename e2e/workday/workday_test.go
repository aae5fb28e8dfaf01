package workday

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"
)

func TestTranscriptIsRepeatableJSON(t *testing.T) {
	var first, second bytes.Buffer
	for _, out := range []*bytes.Buffer{&first, &second} {
		if err := New("day", 1, time.Unix(0, 0)).WriteTurns(out, 500_000); err != nil {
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
