package index

import (
	"encoding/binary"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// bbolt has no checksums for the headers of its pages. Most damage there ends in a panic, from which we
// recover. The checks here are for the kinds that would make it use memory without end.

const (
	pageSize = 4096
	// A page's header has its flags and its number of elements. A branch's element ends in its child's id.
	headerSize, flagsAt, countAt = 16, 8, 10
	elementSize, childAt         = 16, 8
	branchFlag, leafFlag         = 1, 2
	// A leaf's element with bucketFlag is a bucket. A small one has its only page inline, after its header.
	bucketFlag, bucketHeaderSize = 1, 16
	// rootSize is more than a page of the list of buckets takes, with the small ones inline.
	rootSize = 2 * pageSize

	// An index over largeSize has its pages checked once in checkInterval, not before every write.
	largeSize     = 4 << 20
	checkInterval = 10 * time.Minute
)

var lastCheck atomic.Int64 // Unix seconds

// leafElement says where an entry of a leaf is. Its value follows its key.
type leafElement struct {
	flags, key, keySize, valueSize int
}

func leafElementAt(page []byte, at int) leafElement {
	field := func(i int) int { return int(binary.NativeEndian.Uint32(page[at+4*i:])) }
	return leafElement{field(0), at + field(1), field(2), field(3)}
}

func (e leafElement) end() int { return e.key + e.keySize + e.valueSize }

func flagsOf(page []byte) uint16 { return binary.NativeEndian.Uint16(page[flagsAt:]) }
func countOf(page []byte) int    { return int(binary.NativeEndian.Uint16(page[countAt:])) }

func childOf(page []byte, i int) uint64 {
	return binary.NativeEndian.Uint64(page[headerSize+i*elementSize+childAt:])
}

// checkRoot checks the list of buckets, since bbolt copies one by its stated length merely to open it.
func checkRoot(file *os.File, id uint64, top bool) error {
	damaged := fmt.Errorf("%w: page %d does not list the tables", errDamaged, id)
	page := readPart(file, int64(id)*pageSize, rootSize)
	if len(page) < pageSize || !elementsFit(page, len(page)) {
		return damaged
	}
	for i := range countOf(page) {
		switch {
		case flagsOf(page) == branchFlag && top:
			if err := checkRoot(file, childOf(page, i), false); err != nil {
				return err
			}
		case flagsOf(page) == leafFlag:
			e := leafElementAt(page, headerSize+i*elementSize)
			if !bucketIntact(page[e.key+e.keySize : e.end()]) {
				return damaged
			}
		default:
			return damaged
		}
	}
	return nil
}

// bucketIntact takes a bucket's header, which starts with the id of its root, and the inline page if that is zero.
func bucketIntact(value []byte) bool {
	if len(value) >= bucketHeaderSize && binary.NativeEndian.Uint64(value) != 0 {
		return true
	}
	page := value[min(bucketHeaderSize, len(value)):]
	return len(page) >= headerSize && flagsOf(page) == leafFlag && elementsFit(page, len(page))
}

func (t *tables) checkTrees(file *os.File) error {
	for _, each := range t.byName() {
		// A small bucket has no page of its own.
		if each.bucket != nil && each.bucket.Root() != 0 {
			if err := checkTree(file, uint64(each.bucket.Root())); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkTree finds a branch that leads in a circle. It reads the branches, which are few, and one leaf.
func checkTree(file *os.File, root uint64) error {
	seen, page := map[uint64]bool{root: true}, make([]byte, pageSize)
	for queue := []uint64{root}; len(queue) > 0; queue = queue[1:] {
		if _, err := file.ReadAt(page, int64(queue[0])*pageSize); err != nil {
			return asDamage(err)
		}
		if flagsOf(page) != branchFlag {
			return nil // All leaves are equally deep.
		}
		for i := range countOf(page) {
			child := childOf(page, i)
			if seen[child] {
				return fmt.Errorf("%w: page %d is used twice", errDamaged, child)
			}
			seen[child], queue = true, append(queue, child)
		}
	}
	return nil
}

// checkPages finds a wrong length of a page or an entry, or a free page that does not exist. Only a write relies on those.
func (t *tables) checkPages() error {
	now := time.Now()
	if t.tx.Size() > largeSize && now.Sub(time.Unix(lastCheck.Load(), 0)).Abs() < checkInterval {
		return nil
	}
	file, err := os.Open(Path())
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := make([]byte, pageSize)
	id, end, free := 2, int(t.tx.Size()/pageSize), 0 // The first two have checksums.
	for id < end {
		page, err := t.tx.Page(id)
		if err != nil {
			return err
		}
		size := 1 + page.OverflowCount
		switch page.Type {
		case "free":
			size, free = 1, free+1
		case "branch", "leaf":
			if _, err := file.ReadAt(buffer, int64(id)*pageSize); err != nil {
				return asDamage(err)
			} else if !elementsFit(buffer, size*pageSize) {
				return fmt.Errorf("%w: an entry overruns page %d", errDamaged, id)
			}
		case "freelist":
		default:
			return fmt.Errorf("%w: page %d is of no known type", errDamaged, id)
		}
		id += size
		t.countMapped(size * pageSize)
	}
	if id != end || free != t.tx.DB().Stats().FreePageN {
		return fmt.Errorf("%w: the pages do not add up", errDamaged)
	}
	lastCheck.Store(now.Unix())
	return nil
}

// elementsFit takes the start of a page of this size. A branch's element starts with
// an offset and a key's length. A leaf's has flags, those two, and a value's length.
func elementsFit(page []byte, size int) bool {
	fields := []int{4, 8, 12}
	if flagsOf(page) == branchFlag {
		fields = []int{0, 4}
	}
	if headerSize+countOf(page)*elementSize > len(page) {
		return false
	}
	for i := range countOf(page) {
		element := headerSize + i*elementSize
		end := element
		for _, field := range fields {
			end += int(binary.NativeEndian.Uint32(page[element+field:]))
		}
		if end > size {
			return false
		}
	}
	return true
}
