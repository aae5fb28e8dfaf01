package hud

import (
	"bytes"
	"io"

	"agent-hud/theme"
)

// printerChunk is how many bytes a printer gathers before it writes them.
const printerChunk = 16 << 10

// printer writes a list that may have thousands of lines. Unlike scene.paint it keeps none, and neither measures nor cuts them.
type printer struct {
	out     io.Writer
	palette *theme.Palette
	pending []byte
	err     error
}

// print writes each line after so many spaces.
func (p *printer) print(margin int, lines ...line) {
	for _, l := range lines {
		for range margin {
			p.pending = append(p.pending, ' ')
		}
		for _, part := range l {
			if part.text != "" {
				p.pending = append(p.pending, render(p.palette, part.role, part.text)...)
			}
		}
		p.pending = append(bytes.TrimRight(p.pending, " "), '\n')
	}
	// A bufio.Writer could split an escape sequence, which out must see whole to adapt its colours.
	if len(p.pending) >= printerChunk {
		p.err = p.flush()
	}
}

// flush writes what is pending, and returns the first error of any write.
func (p *printer) flush() error {
	if p.err == nil {
		_, p.err = p.out.Write(p.pending)
	}
	p.pending = p.pending[:0]
	return p.err
}
