package proc

import (
	"encoding/binary"
	"fmt"
	"testing"
)

func TestProcargsAreSplitIntoArgumentsAndEnvironment(t *testing.T) {
	for words, want := range map[string]string{
		"/bin/node\x00\x00\x00node\x00a b\x00HOME=/h\x00\x00": `["node" "a b"] ["HOME=/h"]`,
		"/bin/node\x00title\x00\x00\x00\x00HOME=/h\x00":       `["title" ""] ["HOME=/h"]`,
		"/bin/node\x00no": `["no"] []`,
	} {
		args, env := parseProcargs(append(binary.NativeEndian.AppendUint32(nil, 2), words...))
		if got := fmt.Sprintf("%q %q", args, env); got != want {
			t.Errorf("%q gives %s, want %s", words, got, want)
		}
	}
}
