package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"agent-hud/host"
)

const (
	// A batch is stored once it has batchLimit requests or is batchInterval old. That bounds
	// the memory, the time that others wait, and the work that a kill undoes.
	batchLimit    = 32 << 10
	batchInterval = 2 * time.Second
	// sessionWeight is what a session's other entries count for, in requests.
	sessionWeight = 32
	// readerLimit bounds the memory on a machine with many cores.
	readerLimit = 8
)

// Update reads what is new in the hosts' records. Any number of processes may call it at once.
// The problems are records that could not be read. The rest are counted.
func Update(ctx context.Context, options Options) (problems []error, err error) {
	for range attempts {
		u := &updater{Options: options, historians: map[string]host.Historian{}}
		err = u.run(ctx)
		problems = u.problems
		if !errors.Is(err, errDamaged) && !errors.Is(err, errReplaced) {
			break
		}
	}
	return problems, err
}

// updater is one attempt at an update.
type updater struct {
	Options
	historians map[string]host.Historian
	// searchAll is set if every account is searched, and not only the sessions in Only.
	searchAll bool
	// generation is that of the index whose bookmarks the reading starts from, or zero if there was none.
	generation uint64
	projects   sync.Map // by directory
	problems   []error
}

func (u *updater) run(ctx context.Context) error {
	for _, h := range u.Hosts {
		if historian, ok := h.(host.Historian); ok {
			u.historians[h.Name()] = historian
		}
	}
	rebuilding := needsRebuild()
	u.searchAll = u.Only == nil || rebuilding
	if rebuilding {
		// The new index is made first, since it knows the accounts.
		if err := change(ctx, func(*tables) error { return nil }); err != nil {
			return err
		}
	}
	jobs, err := u.plan(ctx)
	if err == nil {
		err = u.readAll(ctx, jobs)
	}
	if err != nil || !rebuilding {
		return err
	}
	return u.change(ctx, func(*tables) error {
		_ = os.Remove(beside(rebuildFile))
		return nil
	})
}

// change refuses to write to another index than the one that the update was planned for.
func (u *updater) change(ctx context.Context, write func(*tables) error) error {
	return change(ctx, func(t *tables) error {
		if t.generation != u.generation {
			return errReplaced
		}
		return write(t)
	})
}

// readAll reads on every core, and stores the readings in batches.
func (u *updater) readAll(ctx context.Context, jobs []*job) error {
	ctx, cancel := context.WithCancel(ctx)
	readings := u.startReaders(ctx, jobs)
	defer func() {
		cancel()
		for range readings { //nolint:revive // This waits for the readers to stop.
		}
	}()
	var batch []*reading
	size, done, began := 0, 0, time.Now()
	for r := range readings {
		if r.problem != nil {
			u.problems = append(u.problems, fmt.Errorf("%s session %s: %w", r.job.Host, r.job.ID, r.problem))
		}
		if r.hasEvents || r.stamp != 0 {
			batch, size = append(batch, r), size+sessionWeight+len(r.requests)
		}
		if size >= batchLimit || time.Since(began) > batchInterval {
			if err := u.commit(ctx, batch); err != nil {
				return err
			}
			batch, size, began = nil, 0, time.Now()
		}
		if r.last && u.Progress != nil {
			done++
			u.Progress(done, len(jobs))
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return u.commit(ctx, batch)
}

func (u *updater) startReaders(ctx context.Context, jobs []*job) <-chan *reading {
	// With some room, the readers go on while a batch waits for the disk.
	readings := make(chan *reading, 2*readerLimit)
	var readers sync.WaitGroup
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), readerLimit, len(jobs)) {
		readers.Go(func() {
			var buffer []request
			for i := int(taken.Add(1)); i <= len(jobs) && ctx.Err() == nil; i = int(taken.Add(1)) {
				u.read(ctx, jobs[i-1], &buffer, func(r *reading) { readings <- r })
			}
		})
	}
	go func() {
		readers.Wait()
		close(readings)
	}()
	return readings
}

func (u *updater) commit(ctx context.Context, batch []*reading) error {
	if len(batch) == 0 {
		return nil
	}
	return u.change(ctx, func(t *tables) error {
		for _, r := range batch {
			if err := r.store(t); err != nil {
				return err
			}
		}
		return t.mergeRequests(batch)
	})
}

func (u *updater) projectOf(dir string) string {
	project, known := u.projects.Load(dir)
	if !known {
		project, _ = u.projects.LoadOrStore(dir, ProjectOf(dir))
	}
	return project.(string)
}
