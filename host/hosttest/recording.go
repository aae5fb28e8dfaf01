package hosttest

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Recording is one run of an agent, which may span several sessions.
type Recording struct {
	Name  string
	Hooks []Payload
	// WriteRecords writes the agent's own records under dir, in the steps that the agent
	// might take, and calls pause after each. Replace it if the records are not appended files.
	WriteRecords func(t *testing.T, dir string, pause func())
	// StatusLines holds the inputs of the status line, if the agent has one.
	StatusLines []string
	// Expected is the JSON that Suite.Compare checks against.
	Expected []byte
}

// Payload is one input to the hook. "$DIR" in it stands for the directory of the records.
type Payload struct {
	At   time.Time
	Text string
}

// Load reads each subdirectory of dir as a Recording:
//
//	hooks.jsonl       a line {"unix_ms": …, "payload": …} for each Payload
//	statusline.jsonl  a line for each input of the status line (optional)
//	expected.json     what the agent did, in any form
//	any other file    the agent's records
func Load(t *testing.T, dir string) []Recording {
	entries, err := os.ReadDir(dir)
	check(t, err)
	var recordings []Recording
	for _, entry := range entries {
		root := filepath.Join(dir, entry.Name())
		files := map[string]string{}
		for path, content := range readFiles(t, root) {
			files[strings.TrimPrefix(path, root+"/")] = content
		}
		take := func(name string) string {
			defer delete(files, name)
			return files[name]
		}
		recordings = append(recordings, Recording{
			Name:         entry.Name(),
			Hooks:        parsePayloads(t, take("hooks.jsonl")),
			StatusLines:  slices.Collect(strings.Lines(take("statusline.jsonl"))),
			Expected:     []byte(take("expected.json")),
			WriteRecords: appendInPieces(files),
		})
	}
	return recordings
}

func parsePayloads(t *testing.T, lines string) (payloads []Payload) {
	for line := range strings.Lines(lines) {
		var entry struct {
			UnixMS  int64 `json:"unix_ms"`
			Payload json.RawMessage
		}
		check(t, json.Unmarshal([]byte(line), &entry))
		payloads = append(payloads, Payload{time.UnixMilli(entry.UnixMS).UTC(), string(entry.Payload)})
	}
	return payloads
}

// appendInPieces grows the files in a random order, by pieces that mostly end inside a line.
func appendInPieces(files map[string]string) func(*testing.T, string, func()) {
	const maxPiece = 1500
	return func(t *testing.T, dir string, pause func()) {
		random := rand.New(rand.NewPCG(1, 1))
		for left := maps.Clone(files); len(left) > 0; pause() {
			name := slices.Sorted(maps.Keys(left))[random.IntN(len(left))]
			size := min(len(left[name]), 1+random.IntN(maxPiece))
			Append(t, filepath.Join(dir, name), left[name][:size])
			if left[name] = left[name][size:]; left[name] == "" {
				delete(left, name)
			}
		}
	}
}

// Append adds text to a file, which it creates with its directories if need be.
func Append(t *testing.T, path, text string) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	check(t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	check(t, err)
}
