package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/singleflight"

	"agent-hud/cgc"
	"agent-hud/internal/proc"
	"agent-hud/internal/store"
	"agent-hud/internal/watch"
	"agent-hud/session"
)

// keeper is the running process. One mutex guards all of its state, that of
// its graphs and databases too; scans and cgc run outside it.
type keeper struct {
	ctx     context.Context
	self    proc.ID
	tasks   sync.WaitGroup
	flights singleflight.Group

	mu        sync.Mutex
	agents    map[string]*tenant // by the path of the lease
	graphs    map[string]*graph  // by stem
	databases map[cgc.Database]*database
	callers   int
	idle      *time.Timer
	leaving   bool
}

// Serve is the keeper. It returns when nobody needs it any more, or when ctx
// has ended and any cgc has stopped.
func Serve(ctx context.Context) error {
	syscall.CloseOnExec(lockFD)
	socket := os.NewFile(socketFD, "socket")
	listener, err := net.FileListener(socket)
	if err != nil {
		return errors.New("agent-hud starts its keeper by itself")
	}
	_ = socket.Close()

	path, _ := socketPath()
	bound, _ := os.Stat(path)
	reachable := func() bool {
		now, _ := os.Stat(path)
		return os.SameFile(bound, now)
	}
	working, giveUp := context.WithCancel(ctx)
	defer giveUp()
	go func() {
		// With its socket deleted no one could reach this keeper, and its lock would keep out another.
		_ = watch.Until(working, path, func() bool { return !reachable() })
		giveUp()
	}()

	serving, stop := context.WithCancel(working)
	defer stop()
	context.AfterFunc(serving, func() { _ = listener.Close() })
	k := &keeper{ctx: working, agents: map[string]*tenant{}, graphs: map[string]*graph{}, databases: map[cgc.Database]*database{}}
	k.self, _ = proc.Self()
	k.idle = time.AfterFunc(linger, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.callers == 0 && len(k.graphs) == 0 {
			k.leaving = true
			stop()
		}
	})
	k.readLeases(request{})
	for {
		conn, err := listener.Accept()
		if serving.Err() != nil {
			break
		} else if err != nil {
			store.Log("keeper", err)
			time.Sleep(settle) // Out of descriptors, until a watch gives up.
			continue
		}
		k.admit(conn)
	}
	k.tasks.Wait()
	k.sweep()
	if reachable() {
		_ = os.Remove(path)
	}
	_ = syscall.Close(lockFD)
	if ctx.Err() != nil || len(liveLeases()) == 0 {
		return nil
	}
	// An agent enlisted as we were leaving, or still needs a keeper that it can reach.
	if err := start(); !errors.Is(err, errHandover) {
		return err
	}
	return nil
}

// sweep is the one teardown, whatever ended the keeper.
func (k *keeper) sweep() {
	var servers sync.WaitGroup
	for _, db := range k.databases {
		servers.Go(func() {
			_ = db.door.lock(context.Background())
			db.stop()
		})
	}
	servers.Wait()
	store.Log("keeper", os.RemoveAll(spillDir("")))
}

// admit takes up a connection, unless the keeper is already on its way out.
func (k *keeper) admit(conn net.Conn) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.leaving {
		_ = conn.Close()
		return
	}
	k.callers++
	k.tasks.Go(func() {
		k.answer(conn)
		k.mu.Lock()
		defer k.mu.Unlock()
		k.callers--
		k.idle.Reset(linger)
	})
}

func (k *keeper) answer(conn net.Conn) {
	defer conn.Close()
	var req request
	_ = conn.SetReadDeadline(time.Now().Add(redialFor))
	if json.NewDecoder(conn).Decode(&req) != nil {
		return
	}
	// A caller that has left or stalled does not stop the work that it asked for.
	send := func(r reply) {
		_ = conn.SetWriteDeadline(time.Now().Add(redialFor))
		_ = json.NewEncoder(conn).Encode(r)
	}
	send(reply{})
	last := k.dispatch(req, func(text string) { send(reply{Text: text}) })
	last.Done = true
	send(last)
}

func (k *keeper) dispatch(req request, note func(string)) reply {
	switch req.Op {
	case opLeases:
		k.readLeases(req)
	case opTurnEnded:
		k.each(req.Site.Root, (*graph).lookAgain)
	case opAnswered:
		k.each(req.Site.Root, (*graph).noteAnswer)
	case opLook:
		if g := k.borrowShown(req.Site.Root); g != nil {
			defer k.giveBack(g)
			return reply{Result: &Result{Gate: g.rescan()}}
		}
	default:
		return k.share(req, note)
	}
	return reply{}
}

// share carries out a command, or joins the very same one that is under way. A
// query is never joined, as the disk may have changed since the other began.
func (k *keeper) share(req request, note func(string)) reply {
	do := func() (any, error) {
		g := k.borrow(req)
		defer k.giveBack(g)
		return g.command(req, note)
	}
	var result any
	var err error
	if key, _ := json.Marshal(req); req.Op == opRebuild || req.Op == opErrand || req.Op == opTools { //nolint:errchkjson // It came as JSON.
		result, err, _ = k.flights.Do(string(key), do)
	} else {
		result, err = do()
	}
	if err != nil {
		return reply{Fault: new(scrubbed(err))}
	}
	return reply{Result: new(result.(Result))}
}

// scrubbed is the fault in err, fit to be stored and shown.
func scrubbed(err error) cgc.Fault {
	fault := cgc.AsFault(err)
	fault.Detail = session.Scrub(fault.Detail)
	return fault
}
