// Package price knows what models charge. It may import config and session.
package price

import (
	_ "embed"
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"agent-hud/session"
)

//go:embed prices.toml
var builtIn []byte

// Rates are US dollars per million tokens.
type Rates struct {
	Input        float64 `toml:"input"`
	Output       float64 `toml:"output"`
	CacheRead    float64 `toml:"cache_read"`
	CacheWrite   float64 `toml:"cache_write"`
	CacheWrite1h float64 `toml:"cache_write_1h"`
}

// Table holds rates by model. It is not safe for concurrent use.
type Table struct {
	Models map[string]Rates `toml:"models"`
	names  map[string]string
}

// Load returns the prices that ship with agent-hud.
func Load() (*Table, error) {
	t := &Table{names: map[string]string{}}
	return t, toml.Unmarshal(builtIn, t)
}

// Request is what one model request used.
type Request struct {
	Model string
	Usage session.Usage
	// HourWrites is the part of Usage.CacheWrite that is kept for an hour.
	HourWrites int
}

// Cost prices a request, and is nil for a model that the table lacks.
func (t *Table) Cost(r Request) *session.Money {
	if _, ok := t.names[r.Model]; !ok {
		t.names[r.Model] = Canonical(r.Model)
	}
	rates, ok := t.Models[t.names[r.Model]]
	if !ok {
		return nil
	}
	perMillion := float64(r.Usage.Input)*rates.Input +
		float64(r.Usage.Output)*rates.Output +
		float64(r.Usage.CacheRead)*rates.CacheRead +
		float64(r.Usage.CacheWrite-r.HourWrites)*rates.CacheWrite +
		float64(r.HourWrites)*rates.CacheWrite1h
	return new(session.Money(math.Round(perMillion * float64(session.Dollar) / 1e6)))
}

var decorations = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.*(/|anthropic\.)|(-v\d+)?([-@]\d{8})?(-v\d+(:\d+)?|-latest)?(\[\w+\])?$`)
})

// Canonical strips the date, and what Bedrock and Vertex add, from a model's name.
func Canonical(model string) string {
	return decorations().ReplaceAllString(strings.ToLower(model), "")
}
