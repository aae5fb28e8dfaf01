package cgc

import (
	"bytes"
	"slices"
	"strings"
)

// captureLimit bounds each stream. It holds the paths of 100,000 files.
const captureLimit = 32 << 20

// capture keeps the start of a stream and lets the rest drain.
type capture struct{ text bytes.Buffer }

func (c *capture) Write(p []byte) (int, error) {
	c.text.Write(p[:min(len(p), captureLimit-c.text.Len())])
	return len(p), nil
}

// output is what a run printed, and how it ended.
type output struct {
	stdout, stderr string
	exit           int
}

func (o output) mentions(markers ...string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool {
		return strings.Contains(o.stdout, marker) || strings.Contains(o.stderr, marker)
	})
}

// lastWords is the end of each stream, less the chatter and the boxes.
func (o output) lastWords() string {
	const lines, width = 4, 400
	var words []string
	for _, stream := range []string{o.stdout, o.stderr} {
		var said []string
		for line := range strings.Lines(withoutChatter(stream)) {
			if line = strings.Trim(line, " \n│─╭╮╰╯"); len(line) > width {
				// Half a secret would escape masking, so end between words.
				line = line[:max(0, strings.LastIndexByte(line[:width], ' '))] + " …"
			}
			if line != "" {
				said = append(said[max(0, len(said)-lines+1):], line)
			}
		}
		words = append(words, said...)
	}
	return strings.Join(words, "\n")
}

func withoutChatter(stream string) string {
	chatter := []string{
		"Resolving context", "Context: ", "Initializing services", "Services initialized", "Using database: ",
		"Loaded configuration from", "No configuration file found", "DEFAULT_DATABASE defined in",
	}
	var rest strings.Builder
	for line := range strings.Lines(stream) {
		isChatter := slices.ContainsFunc(chatter, func(start string) bool { return strings.HasPrefix(line, start) })
		if isLog := strings.Contains(line, " - codegraphcontext."); !isChatter && !isLog {
			rest.WriteString(strings.TrimRight(line, " \r\n") + "\n")
		}
	}
	return rest.String()
}
