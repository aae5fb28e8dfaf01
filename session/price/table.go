package price

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"agent-hud/internal/config"
)

const (
	fileName = "prices.toml"
	// maxValue is far above any real rate or token count.
	maxValue = 10_000_000
)

//go:embed prices.toml
var builtIn []byte

// The keys of an entry: five rates in US dollars per million tokens, three
// factors, and the number of tokens over which the long ones apply.
const (
	input          = "input"
	output         = "output"
	cacheRead      = "cache_read"
	cacheWrite     = "cache_write"
	cacheWriteHour = "cache_write_1h"
	fast           = "fast"
	long           = "long"
	longOutput     = "long_output"
	longOver       = "long_over"
)

// entry is one model's prices. A missing rate is unknown, not free.
type entry map[string]float64

func (e entry) has(key string) bool {
	_, ok := e[key]
	return ok
}

// Table holds prices by model.
type Table struct {
	// Problems describes each entry or file that was refused.
	Problems []string

	models map[string]entry
	cache  sync.Map // caches Rates, by the name that was asked for

	digestOnce sync.Once
	digest     string
}

// Path is the file of the user's own prices.
func Path() string { return filepath.Join(config.Dir(os.Getenv), fileName) }

// Load returns the prices that ship with agent-hud, overlaid with the user's own.
func Load() *Table {
	t := &Table{models: map[string]entry{}}
	t.add(func(into any) error { return toml.Unmarshal(builtIn, into) })
	t.add(func(into any) error { return config.ReadTOML(Path(), into) })
	t.Problems = config.FirstProblems(fileName, t.Problems)
	return t
}

func (t *Table) add(decode func(into any) error) {
	var file map[string]any
	if err := decode(&file); err != nil {
		t.Problems = append(t.Problems, err.Error())
		return
	}
	for _, name := range slices.Sorted(maps.Keys(file)) {
		if model, err := parse(file[name]); err != nil {
			t.Problems = append(t.Problems, fmt.Sprintf("%s: %.60q %v", fileName, name, err))
		} else {
			t.models[strings.ToLower(name)] = model
		}
	}
}

func parse(value any) (entry, error) {
	table, _ := value.(map[string]any)
	model := entry{}
	for _, given := range slices.Sorted(maps.Keys(table)) {
		key, number := strings.ToLower(given), -1.0
		switch n := table[given].(type) {
		case int64:
			number = float64(n)
		case float64:
			number = n
		case map[string]any:
			return nil, errors.New("holds another table: put a name with a dot in quotes")
		}
		if !slices.Contains([]string{input, output, cacheRead, cacheWrite, cacheWriteHour, fast, long, longOutput, longOver}, key) {
			return nil, fmt.Errorf("has an unknown key %.60q", given)
		}
		if inRange := number >= 0 && number <= maxValue; !inRange {
			return nil, fmt.Errorf("needs a number from 0 to %d for %s", maxValue, key)
		}
		model[key] = number
	}
	switch {
	case !model.has(input) || !model.has(output):
		return nil, errors.New("needs both input and output")
	case model.has(long) != model.has(longOver):
		return nil, errors.New("needs both long and long_over, or neither")
	case model.has(longOutput) && !model.has(long):
		return nil, errors.New("needs long and long_over with long_output")
	}
	return model, nil
}
