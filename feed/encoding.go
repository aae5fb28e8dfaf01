package feed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// Summaries and checkpoints are caches, so they have no versioned format. The
// checksum of each covers the program's build as well: one that is damaged, or
// that another build wrote, is simply not used.

// cacheLimit is far past the checkpoint of the longest session.
const cacheLimit = 64 << 20

var errUnusable = errors.New("damaged, or written by another build")

// buildChecksum is the same for a program and its copies.
var buildChecksum = sync.OnceValue(func() uint32 {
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

func encode(value any) ([]byte, error) {
	decodeTimesAsUTC()
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.UseArrayEncodedStructs(true)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func decode(raw []byte, into any) error {
	decodeTimesAsUTC()
	return msgpack.Unmarshal(raw, into)
}

// writeCache replaces a file through a temporary one in tempDir, so that those who
// watch the file's directory wake once. It never creates tempDir.
func writeCache(path, tempDir string, value any) error {
	raw, err := encode(value)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(tempDir, ".new-")
	if err != nil {
		return err
	}
	_, err = file.Write(binary.BigEndian.AppendUint32(raw, crc32.Update(buildChecksum(), crc32.IEEETable, raw)))
	if err = errors.Join(err, file.Close()); err == nil {
		_ = os.Mkdir(filepath.Dir(path), store.DirMode)
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func readCache(path string, into any) error {
	raw, err := regular.Read(path, cacheLimit)
	if err != nil {
		return err
	}
	end := len(raw) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(raw[end:]) != crc32.Update(buildChecksum(), crc32.IEEETable, raw[:end]) {
		return errUnusable
	}
	return decode(raw[:end], into)
}
