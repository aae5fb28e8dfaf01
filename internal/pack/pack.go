// Package pack is the compact encoding of checkpoints and other state that only we read.
package pack

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

// Build identifies this program, and is the same for its copies. Another build may have other types.
var Build = sync.OnceValue(func() uint32 {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return rand.Uint32()
	}
	return crc32.ChecksumIEEE(fmt.Append(nil, info.Size(), info.ModTime().UnixNano()))
})

// decodeTimesAsUTC keeps a stored time equal to the one that a full read gives.
var decodeTimesAsUTC = sync.OnceFunc(func() {
	msgpack.Register(time.Time{}, nil, func(d *msgpack.Decoder, value reflect.Value) error {
		at, err := d.DecodeTime()
		*value.Addr().Interface().(*time.Time) = at.UTC()
		return err
	})
})

// Encode packs a value. The fields of a struct go by position, not by name.
func Encode(value any) ([]byte, error) {
	var out bytes.Buffer
	err := Write(&out, value)
	return out.Bytes(), err
}

// Write is Encode to a writer, which should be buffered.
func Write(w io.Writer, value any) error {
	decodeTimesAsUTC()
	encoder := msgpack.NewEncoder(w)
	encoder.UseArrayEncodedStructs(true)
	return encoder.Encode(value)
}

// Decode unpacks what Encode made.
func Decode(raw []byte, into any) error {
	decodeTimesAsUTC()
	return msgpack.Unmarshal(raw, into)
}
