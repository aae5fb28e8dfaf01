package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"syscall"

	bolt "go.etcd.io/bbolt"

	"agent-hud/internal/pack"
)

// version is that of the whole file. Every later one must keep it in the same place, in the same form.
const version = 1

// mappedLimit is how much of the file is read before its pages are given back.
const mappedLimit = 4 << 20

const (
	metaBucket    = "meta"
	versionKey    = "version"
	generationKey = "generation"
)

// tables is the index within one transaction.
type tables struct {
	tx *bolt.Tx
	// generation tells this index from one that has replaced it.
	generation uint64
	changed    bool
	mapped     int // bytes read since the pages were last released

	meta      table
	accounts  table // a digest → account
	sessions  table // SessionKey → sessionInfo
	bookmarks table // transcriptKey → bookmark
	stamps    table // transcriptKey → its host.PastSession.Stamp when it was last read to the end, or zero
	requests  table // blockKey → block
	forgotten table // SessionKey or projectKey → the time up to which its records are skipped
}

func (t *tables) byName() map[string]*table {
	return map[string]*table{
		metaBucket: &t.meta, "accounts": &t.accounts, "sessions": &t.sessions,
		"bookmarks": &t.bookmarks, "stamps": &t.stamps, "requests": &t.requests, "forgotten": &t.forgotten,
	}
}

func createTables(tx *bolt.Tx, generation uint64) (*tables, error) {
	t := &tables{generation: generation}
	for name := range t.byName() {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return nil, err
		}
	}
	t.bind(tx)
	if err := t.meta.save([]byte(versionKey), version); err != nil {
		return nil, err
	}
	return t, t.meta.save([]byte(generationKey), generation)
}

func (t *tables) bind(tx *bolt.Tx) (complete bool) {
	t.tx, complete = tx, true
	for name, each := range t.byName() {
		if *each = (table{t, tx.Bucket([]byte(name))}); each.bucket == nil {
			complete = false
		}
	}
	if complete {
		t.requests.bucket.FillPercent = 0.9 // It grows at its end.
	}
	return complete
}

func openTables(tx *bolt.Tx) (*tables, error) {
	file, err := os.Open(Path())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := checkRoot(file, uint64(tx.Cursor().Bucket().Root()), true); err != nil {
		return nil, err
	}
	t := &tables{}
	complete, stored := t.bind(tx), 0
	if err := t.checkTrees(file); err != nil {
		return nil, err
	}
	if t.meta.bucket != nil {
		if _, err := t.meta.load([]byte(versionKey), &stored); err != nil {
			return nil, err
		}
	}
	if stored > version {
		return nil, fmt.Errorf("%s has version %d, and this agent-hud reads %d: upgrade agent-hud", Path(), stored, version)
	} else if stored != version || !complete {
		return nil, fmt.Errorf("%w: a table is missing", errDamaged)
	}
	_, err = t.meta.load([]byte(generationKey), &t.generation)
	return t, err
}

// countMapped notes that size bytes were read, and releases the mapped pages now and then, or a large index would fill the memory.
func (t *tables) countMapped(size int) {
	if t.mapped += size; t.mapped > mappedLimit {
		t.mapped = 0
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, t.tx.DB().Info().Data, uintptr(t.tx.Size()), syscall.MADV_DONTNEED)
	}
}

// table is a bucket that can tell when it is damaged, which bbolt cannot. Each value ends in a
// checksum of itself and its key, and the bucket's sequence number counts the entries.
type table struct {
	owner  *tables
	bucket *bolt.Bucket
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value)
}

func withoutChecksum(key, stored []byte) (value []byte, intact bool) {
	end := len(stored) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(stored[end:]) != checksum(key, stored[:end]) {
		return nil, false
	}
	return stored[:end], true
}

func (t table) verified(key, stored []byte) ([]byte, error) {
	value, intact := withoutChecksum(key, stored)
	if !intact {
		return nil, fmt.Errorf("%w: a checksum is wrong", errDamaged)
	}
	t.owner.countMapped(len(stored))
	return value, nil
}

// get returns nil if there is no such entry. The value is valid until the transaction ends.
func (t table) get(key []byte) ([]byte, error) {
	if stored := t.bucket.Get(key); stored != nil {
		return t.verified(key, stored)
	}
	return nil, nil
}

// put leaves an equal value alone, so that a transaction that changes nothing writes nothing.
func (t table) put(key, value []byte) error {
	old, err := t.get(key)
	if err != nil || old != nil && bytes.Equal(old, value) {
		return err
	}
	if old == nil {
		if _, err := t.bucket.NextSequence(); err != nil {
			return err
		}
	}
	t.owner.changed = true
	stored := append(make([]byte, 0, len(value)+crc32.Size), value...)
	return asDamage(t.bucket.Put(key, binary.BigEndian.AppendUint32(stored, checksum(key, value))))
}

func (t table) remove(key []byte) error {
	if t.bucket.Get(key) == nil {
		return nil
	}
	t.owner.changed = true
	if err := t.bucket.SetSequence(t.bucket.Sequence() - 1); err != nil {
		return err
	}
	return asDamage(t.bucket.Delete(key))
}

// scan visits the entries from one key and before another. Nil is no limit.
func (t table) scan(from, before []byte, visit func(key, value []byte) error) error {
	var count uint64
	var previous []byte
	cursor := t.bucket.Cursor()
	key, stored := cursor.Seek(from)
	for ; key != nil; key, stored = cursor.Next() {
		value, err := t.verified(key, stored)
		if err != nil {
			return err
		} else if bytes.Compare(key, previous) <= 0 {
			return fmt.Errorf("%w: entries are out of order", errDamaged)
		} else if before != nil && bytes.Compare(key, before) >= 0 {
			return nil
		} else if err := visit(key, value); err != nil {
			return err
		}
		previous, count = key, count+1
	}
	if from == nil && count != t.bucket.Sequence() {
		return fmt.Errorf("%w: entries are missing", errDamaged)
	}
	return nil
}

func (t table) load(key []byte, into any) (found bool, err error) {
	value, err := t.get(key)
	if value == nil {
		return false, err
	}
	return true, unpack(value, into)
}

func (t table) save(key []byte, value any) error {
	raw, err := pack.Encode(value)
	if err != nil {
		return err
	}
	return t.put(key, raw)
}

func unpack(value []byte, into any) error { return asDamage(pack.Decode(value, into)) }

// asDamage marks an error that only a damaged index can cause.
func asDamage(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	return nil
}
