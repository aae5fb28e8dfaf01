package index

import (
	"io"
	"os"

	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
	"agent-hud/internal/store"
)

// entryLimit is far more than the requests of one session on one day take.
const entryLimit = 16 << 20

// salvage copies the sessions and requests that pass their checksums from the index that was set aside. Free pages
// hold older versions of them too, which merge like any other repeat. Bookmarks are not copied, so every transcript is read again.
func (t *tables) salvage() error {
	path, err := regular.Read(beside(rebuildFile), pathLimit)
	var file *os.File
	if err == nil {
		file, err = os.Open(string(path))
	}
	if err != nil {
		store.Log("history", err)
		return nil
	}
	defer file.Close()
	if err := scanIntact(file, sessionKeySize, t.salvageSession); err != nil {
		return err
	}
	batch := &reading{mayHaveCopies: true}
	err = scanIntact(file, blockKeySize, func(key, block []byte) error {
		at := blockKeyAt(key)
		if known, err := t.sessions.get(at.session.bytes()); known == nil {
			return err
		}
		for b := readBlock(at, block); b.next(); {
			batch.requests = append(batch.requests, b.request)
		}
		if len(batch.requests) < batchLimit {
			return nil
		}
		if err := t.mergeRequests([]*reading{batch}); err != nil {
			return err
		}
		batch.requests = batch.requests[:0]
		return t.commitAndBegin()
	})
	if err != nil {
		return err
	}
	return t.mergeRequests([]*reading{batch})
}

// salvageSession skips the entries of other tables, whose keys are as long.
func (t *tables) salvageSession(key, value []byte) error {
	var found, known sessionInfo
	if unpack(value, &found) != nil || keyOf(found.Host, found.ID) != sessionKeyAt(key) {
		return nil //nolint:nilerr // It is no session.
	}
	if _, err := t.sessions.load(key, &known); err != nil {
		return err
	}
	for _, each := range found.Copies {
		found.Ended = each.Ended
		known.merge(registry.Record{Host: found.Host, ID: found.ID, Transcript: each.Path, Env: each.Env}, &found)
	}
	return t.sessions.save(sessionKeyAt(key).bytes(), &known)
}

// scanIntact visits the intact entries whose keys have this size. It trusts no header and no
// branch: it tries each place where a leaf could have an element, and the checksum decides.
func scanIntact(file *os.File, keySize int, visit func(key, value []byte) error) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var search func(start int64, size int, inline bool) error
	search = func(start int64, size int, inline bool) error {
		page := readPart(file, start, size)
		for at := headerSize; at+elementSize <= len(page); at += elementSize {
			e := leafElementAt(page, at)
			var err error
			switch from := start + int64(e.key); {
			case e.flags == bucketFlag && !inline && e.valueSize > bucketHeaderSize && e.valueSize < pageSize:
				err = search(from+int64(e.keySize)+bucketHeaderSize, e.valueSize-bucketHeaderSize, true)
			case e.keySize == keySize && e.valueSize < entryLimit && start+int64(e.end()) <= info.Size():
				if entry := readPart(file, from, keySize+e.valueSize); len(entry) > keySize {
					if value, intact := withoutChecksum(entry[:keySize], entry[keySize:]); intact {
						err = visit(entry[:keySize], value)
					}
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for start := int64(0); start < info.Size() && err == nil; start += pageSize {
		err = search(start, pageSize, false)
	}
	return err
}

// readPart returns as much as can be read, since a bad sector is damage like any other.
func readPart(file io.ReaderAt, start int64, size int) []byte {
	part := make([]byte, size)
	n, _ := file.ReadAt(part, start)
	return part[:n]
}
