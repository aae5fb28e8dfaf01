package proc

import (
	"encoding/binary"
	"slices"
	"strings"
)

// parseProcargs reads macOS's kern.procargs2: the count, the program's padded path, the arguments and then the
// environment. A program that sets its title leaves empty words behind.
func parseProcargs(raw []byte) (args, env []string) {
	const countSize = 4
	if len(raw) < countSize {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[countSize:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(len(words), int(binary.NativeEndian.Uint32(raw)))
	return words[:count], slices.DeleteFunc(words[count:], func(word string) bool { return word == "" })
}
