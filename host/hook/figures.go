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
	Effort  string           `json:"effort,omitempty"`
	Figures *session.Figures `json:"quote"`
	// Rewound is set from when the context shrinks at no cost until the next request.
	Rewound bool `json:"rewound,omitempty"`
}

func figuresPath(id string) string { return filepath.Join(registry.Dir(id), "quote.json") }

func loadFigures(id string) savedFigures {
	saved, _ := store.Load[savedFigures](figuresPath(id))
	return saved
}

func (s savedFigures) tokens() int {
	if s.Figures == nil {
		return 0
	}
	return s.Figures.Tokens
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
	last, rewound := loadFigures(e.Session), false
	if last.Figures != nil {
		e.Figures = new(e.Figures.FillFrom(*last.Figures))
		grown := e.Figures.Tokens - last.tokens()
		rewound = e.Figures.SameCost(*last.Figures) && (grown < 0 || grown == 0 && last.Rewound)
	}
	if current := (savedFigures{e.Model, e.Window, e.Effort, e.Figures, rewound}); !reflect.DeepEqual(current, last) {
		logError(errors.Join(journal(e.Session, e), store.SaveInPlace(figuresPath(e.Session), current)))
	}
	return e
}
