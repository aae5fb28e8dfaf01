package hook

import (
	"errors"
	"path/filepath"
	"reflect"
	"time"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session"
)

// RecordFigures decodes the input of a host's status line, and journals its figures if they have
// changed. It returns them, and logs any error.
func RecordFigures(h host.StatusLineDecoder, input []byte, now time.Time) (e session.Event) {
	defer logPanic()
	e, err := h.DecodeStatusLine(input, now.UTC())
	if err != nil {
		logError(err)
		return e
	}
	path := filepath.Join(registry.Dir(e.Session), "quote.json")
	last, _ := store.Load[session.Event](path)
	if last.Figures != nil {
		e.Figures = new(e.Figures.FillFrom(*last.Figures))
	}
	if last.At = e.At; !reflect.DeepEqual(e, last) {
		logError(errors.Join(journal(e.Session, e), store.SaveInPlace(path, e)))
	}
	return e
}
