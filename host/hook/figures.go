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

// savedFigures is the part of the last HostFigures event that the next one is compared with.
type savedFigures struct {
	Model   string           `json:"model"`
	Window  int              `json:"window"`
	Figures *session.Figures `json:"quote"`
}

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
	last, _ := store.Load[savedFigures](path)
	if last.Figures != nil {
		e.Figures = new(e.Figures.FillFrom(*last.Figures))
	}
	if current := (savedFigures{e.Model, e.Window, e.Figures}); !reflect.DeepEqual(current, last) {
		logError(errors.Join(journal(e.Session, e), store.SaveInPlace(path, current)))
	}
	return e
}
