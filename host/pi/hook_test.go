package pi

import (
	"testing"
	"time"

	"agent-hud/host"
	"agent-hud/host/hosttest"
)

func TestALineThatWaitedKeepsItsTimeAndItsPlace(t *testing.T) {
	last, now := time.UnixMilli(1000).UTC(), time.UnixMilli(1050).UTC()
	for line, want := range map[string]time.Time{
		`{}`:          now,
		`{"at":1020}`: time.UnixMilli(1020).UTC(),
		`{"at":990}`:  last.Add(time.Microsecond), // We read the last line late.
		`{"at":9000}`: now,                        // The clock was set back.
	} {
		hosttest.Equal(t, line, eventTime(host.FieldsOf([]byte(line)), last, now), want)
	}
}
