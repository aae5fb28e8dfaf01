package driver

import (
	"slices"
	"strings"
	"sync"
)

// captureLimit is how much of a stream's start is kept, and at least as much of its end.
const captureLimit = 256 << 10

// capture keeps the two ends of a stream, and may be read while it is written.
type capture struct {
	mu         sync.Mutex
	head, tail []byte
	gap        bool
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	room := min(len(p), captureLimit-len(c.head))
	c.head, c.tail = append(c.head, p[:room]...), append(c.tail, p[room:]...)
	if len(c.tail) > 2*captureLimit {
		c.tail, c.gap = slices.Clone(c.tail[len(c.tail)-captureLimit:]), true
	}
	return len(p), nil
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.gap {
		return string(c.head) + string(c.tail)
	}
	// Half a secret would escape masking, so the gap takes whole lines.
	head := string(c.head)
	_, tail, _ := strings.Cut(string(c.tail), "\n")
	return head[:strings.LastIndexByte(head, '\n')+1] + "…\n" + tail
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

// excerpt is the end of each stream, without cgc's start-up messages and box-drawing characters.
func (o output) excerpt() string {
	const lines, width = 4, 400
	var both []string
	for _, stream := range []string{o.stdout, o.stderr} {
		var last []string
		for line := range strings.Lines(withoutNoise(stream)) {
			if line = strings.Trim(line, " \n│─╭╮╰╯"); len(line) > width {
				// Half a secret would escape masking, so end between words.
				line = line[:max(0, strings.LastIndexByte(line[:width], ' '))] + " …"
			}
			if line != "" {
				last = append(last[max(0, len(last)-lines+1):], line)
			}
		}
		both = append(both, last...)
	}
	return strings.Join(both, "\n")
}

func withoutNoise(stream string) string {
	noise := []string{
		"Resolving context", "Context: ", "Initializing services", "Services initialized", "Using database: ",
		"Loaded configuration from", "No configuration file found", "DEFAULT_DATABASE defined in",
	}
	var rest strings.Builder
	for line := range strings.Lines(stream) {
		isNoise := slices.ContainsFunc(noise, func(start string) bool { return strings.HasPrefix(line, start) })
		if isLog := strings.Contains(line, " - codegraphcontext."); !isNoise && !isLog {
			rest.WriteString(strings.TrimRight(line, " \r\n") + "\n")
		}
	}
	return rest.String()
}
