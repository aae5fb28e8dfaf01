package host

import (
	"bytes"
	"math/bits"
	"slices"
)

// indexDepth reaches a transcript line's message, its content, each block and
// that block's input. What lies deeper is indexed only if it is asked for.
const indexDepth = 5

// An Indexer indexes one line after another in the same memory.
type Indexer struct {
	text  []byte
	nodes []node // the first is the whole text
	// buckets is a hash table of the members of all objects. Each has the last of a chain of nodes, or 0.
	buckets []int32
}

// A node is where one value lies in a JSON text. Those inside it follow it.
type node struct {
	name, nameEnd int32
	start, end    int32
	inside        int32 // how many nodes lie inside it
	parent        int32
	// previous is the node before it in its bucket.
	previous int32
}

// index finds every value in one pass. A library's scanner, called for each level, would pass over a
// tool's output five times. This one does not validate, and keeps what it has if the text is cut short.
func (x *Indexer) index(text []byte) {
	x.text, x.nodes = text, scan(text, slices.Grow(x.nodes[:0], min(len(text)/8+1, 48)))
	size := 2 << bits.Len(uint(len(x.nodes)))
	x.buckets = slices.Grow(x.buckets[:0], size)[:size]
	clear(x.buckets)
	for i := 1; i < len(x.nodes); i++ {
		if n := &x.nodes[i]; n.name != 0 {
			bucket := &x.buckets[hashOf(n.parent, text[n.name:n.nameEnd])&(size-1)]
			n.previous, *bucket = *bucket, int32(i)
		}
	}
}

// hashOf looks at just enough of a name to tell it from most of its neighbours.
func hashOf[T string | []byte](parent int32, name T) int {
	if len(name) == 0 {
		return int(parent)
	}
	return int(parent)*29 + len(name)*7 + int(name[0])*3 + int(name[len(name)-1])
}

// member returns the node of an object's last member of that name, or 0. A nil Indexer has none.
func (x *Indexer) member(object int32, name string) int32 {
	if x == nil {
		return 0
	}
	at := x.buckets[hashOf(object, name)&(len(x.buckets)-1)]
	for at != 0 {
		n := &x.nodes[at]
		if n.parent == object && string(x.text[n.name:n.nameEnd]) == name {
			break
		}
		at = n.previous
	}
	return at
}

func scan(text []byte, nodes []node) []node {
	var open [indexDepth + 2]int32 // by depth, the value that those at that depth are inside
	var name, nameEnd int
	for i, depth := 0, 0; i < len(text); i++ {
		start, level := i, depth
		switch text[i] {
		case '"':
			if i = closingQuote(text, i); i == len(text) {
				return nodes
			} else if i+1 < len(text) && text[i+1] == ':' {
				name, nameEnd = start+1, i
				i++
				continue
			} else if startsWithColon(text[i+1:]) {
				name, nameEnd = start+1, i
				continue
			}
		case ' ', '\t', '\r', '\n', ',', ':':
			continue
		case '}', ']':
			if depth--; depth >= 0 && depth <= indexDepth {
				closed := open[depth+1]
				nodes[closed].end, nodes[closed].inside = int32(i+1), int32(len(nodes)-1)-closed
			}
			if depth <= 0 {
				return nodes
			}
			continue
		case '{', '[':
			if depth++; level <= indexDepth {
				open[depth] = int32(len(nodes))
			}
		default:
			for i+1 < len(text) && text[i+1] > ' ' && text[i+1] != ',' && text[i+1] != '}' && text[i+1] != ']' {
				i++
			}
		}
		if level <= indexDepth {
			nodes = append(nodes, node{})
			n := &nodes[len(nodes)-1]
			n.name, n.nameEnd, n.start, n.end, n.parent = int32(name), int32(nameEnd), int32(start), int32(i+1), open[level]
		}
		if name, nameEnd = 0, 0; i+1 < len(text) && text[i+1] == ',' {
			i++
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
