package host

import (
	"bytes"
	"slices"
)

// indexDepth reaches a transcript line's message, its content, each block and
// that block's input. What lies deeper is indexed only if it is asked for.
const indexDepth = 5

// A node is where one value lies in a JSON text. Those inside it follow it.
type node struct {
	name, nameEnd int32
	start, end    int32
	inside        int32
}

// index finds every value in one pass; the first node is the whole text. A library's
// scanner, called for each level, would pass over a tool's output five times. This one
// does not validate, and returns what it has if the text is cut short.
// It reuses the memory of nodes.
func index(text []byte, nodes []node) []node {
	nodes = slices.Grow(nodes[:0], min(len(text)/8+1, 48))
	var open [indexDepth + 1]int
	var next node
	for i, depth := 0, 0; i < len(text); i++ {
		start := i
		switch text[i] {
		case ' ', '\t', '\r', '\n', ',', ':':
			continue
		case '}', ']':
			if depth--; depth >= 0 && depth <= indexDepth {
				nodes[open[depth]].end, nodes[open[depth]].inside = int32(i+1), int32(len(nodes)-1-open[depth])
			}
			if depth <= 0 {
				return nodes
			}
			continue
		case '"':
			if i = closingQuote(text, i); i == len(text) {
				return nodes
			} else if startsWithColon(text[i+1:]) {
				next.name, next.nameEnd = int32(start+1), int32(i)
				continue
			}
		case '{', '[':
		default:
			for i+1 < len(text) && text[i+1] > ' ' && text[i+1] != ',' && text[i+1] != '}' && text[i+1] != ']' {
				i++
			}
		}
		if next.start, next.end = int32(start), int32(i+1); depth <= indexDepth {
			open[depth], nodes = len(nodes), append(nodes, next)
		}
		if next = (node{}); text[start] == '{' || text[start] == '[' {
			depth++
		}
	}
	return nodes
}

func startsWithColon(after []byte) bool {
	for _, c := range after {
		if c > ' ' {
			return c == ':'
		}
	}
	return false
}

// closingQuote returns the index of the quote that ends the string opened at i, or len(text).
func closingQuote(text []byte, i int) int {
	for {
		distance := bytes.IndexByte(text[i+1:], '"')
		if distance < 0 {
			return len(text)
		}
		i += distance + 1
		slashes := 0
		for text[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i
		}
	}
}

// Leading returns the text of a string member, with its escapes, if nothing nested comes before it.
// That tells most lines' kind from their first few bytes. It returns nil if in doubt.
func Leading(line []byte, name string) []byte {
	named := false
	for i := 1; i < len(line); i++ {
		switch line[i] {
		case '{', '[':
			return nil
		case ',':
			named = false
		case '"':
			start := i + 1
			if i = closingQuote(line, i); i == len(line) {
				return nil
			} else if named {
				return line[start:i]
			}
			named = string(line[start:i]) == name && startsWithColon(line[i+1:])
		}
	}
	return nil
}
