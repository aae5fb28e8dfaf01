package index

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"
)

func TestDeletedSessionsOutlastDamageElsewhere(t *testing.T) {
	for _, size := range [][2]int{{2, 3}, {60, 600}} { // The tables are inline, or have long entries and take two batches.
		for name, damage := range map[string]func([]byte){
			"the first pages": func(b []byte) { clear(b[:2*pageSize]) },
			"every header": func(b []byte) {
				for id := range len(b) / pageSize {
					if page := b[id*pageSize:]; binary.NativeEndian.Uint64(page) == uint64(id) {
						clear(page[:headerSize])
					}
				}
			},
			"a session that is still on disk": func(b []byte) { copy(b, bytes.ReplaceAll(b, []byte("of s0."), []byte("of s?."))) },
		} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				dir := scratch(t)
				want := fill(t, dir, size[0], size[1])
				update(t)
				record(t, dir, "s1", reply("more", 5*time.Hour, 1)) // This leaves earlier forms in free pages.
				want["s1"]++
				update(t)
				for id := range want {
					if id != "s0" {
						must(t, os.Remove(dir+"/"+id))
					}
				}
				before, err := Sessions()
				must(t, err)
				content, err := os.ReadFile(Path())
				must(t, err)
				damage(content)
				must(t, os.WriteFile(Path(), content, 0o600))

				equal(t, "outputs", outputs(t), want)
				equal(t, "told", update(t) != "", true)
				after, err := Sessions()
				must(t, err)
				equal(t, "sessions", after, before)
			})
		}
	}
}

// A damaged branch can lead to a page of another table, whose entries pass their checksums.
func TestAnotherTablesEntriesAmongTheRequestsAreDamage(t *testing.T) {
	want := fill(t, scratch(t), 2, 3)
	update(t)
	must(t, change(context.Background(), func(t *tables) (err error) {
		for i := range uint64(1000) {
			err = errors.Join(err, t.requests.put(transcriptKey{1, i}.bytes(), []byte{0, 0xff}))
		}
		return err
	}))
	equal(t, "outputs", outputs(t), want)
	equal(t, "told", update(t) != "", true)
}

func TestADamagedLengthInTheListOfTablesAllocatesLittle(t *testing.T) {
	fill(t, scratch(t), 2, 3)
	update(t)
	var root int
	must(t, view(context.Background(), func(t *tables) error {
		root = int(t.tx.Cursor().Bucket().Root()) * pageSize
		return nil
	}))
	content, err := os.ReadFile(Path())
	must(t, err)
	var elements []int
	for i := range countOf(content[root:]) {
		at := root + headerSize + i*elementSize
		elements = append(elements, at)
		e := leafElementAt(content, at)
		if inline := e.key + e.keySize + bucketHeaderSize; inline < e.end() && countOf(content[inline:]) > 0 {
			elements = append(elements, inline+headerSize)
		}
	}
	for _, at := range elements {
		damaged := bytes.Clone(content)
		binary.NativeEndian.PutUint32(damaged[at+elementSize-4:], 1<<28)
		must(t, os.WriteFile(Path(), damaged, 0o600))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		equal(t, "told", update(t) != "", true)
		runtime.ReadMemStats(&after)
		equal(t, fmt.Sprint("under 16 MiB with damage at ", at), after.TotalAlloc-before.TotalAlloc < 16<<20, true)
	}
}

func TestADamagedLengthBetweenChecksIsNotWritten(t *testing.T) {
	scratch(t)
	lastCheck.Store(time.Now().Unix())
	var leaf int64
	save := func(key string, value []byte) error {
		return change(context.Background(), func(t *tables) error {
			leaf = int64(t.accounts.bucket.Root()) * pageSize
			return t.accounts.put([]byte(key), value)
		})
	}
	must(t, change(context.Background(), func(t *tables) error { return t.meta.put([]byte("ballast"), make([]byte, largeSize)) }))
	must(t, save("a", make([]byte, pageSize/2))) // The table gets a page of its own.
	must(t, save("a", make([]byte, pageSize/2)))
	file, err := os.OpenFile(Path(), os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	_, err = file.WriteAt(binary.NativeEndian.AppendUint32(nil, 2*growthLimit), leaf+headerSize+elementSize-4)
	must(t, err)
	equal(t, "refused before the write", errors.Is(save("b", nil), bolterrors.ErrMaxSizeReached), true)
}
