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

	"agent-hud/cgc/client"
	"agent-hud/cgc/project"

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
	databases map[project.Database]*database
	callers   int
	idle      *time.Timer
	leaving   bool
}

// Serve is the keeper. It returns when nobody needs it any more, or when ctx
// has ended and any cgc has stopped.
func Serve(ctx context.Context) error {
	syscall.CloseOnExec(client.LockFD)
	socket := os.NewFile(client.SocketFD, "socket")
	listener, err := net.FileListener(socket)
	if err != nil {
		return errors.New("agent-hud starts its keeper by itself")
	}
	_ = socket.Close()

	path, _ := client.SocketPath()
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
	k := &keeper{ctx: working, agents: map[string]*tenant{}, graphs: map[string]*graph{}, databases: map[project.Database]*database{}}
	k.self, _ = proc.Self()
	k.idle = time.AfterFunc(linger, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.callers == 0 && len(k.graphs) == 0 {
			k.leaving = true
			stop()
		}
	})
	k.readLeases(client.Request{})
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
	_ = syscall.Close(client.LockFD)
	if ctx.Err() != nil || len(client.LiveLeases()) == 0 {
		return nil
	}
	// An agent enlisted as we were leaving, or still needs a keeper that it can reach.
	if err := client.StartKeeper(); !errors.Is(err, client.ErrNoAnswer) {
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
	store.Log("keeper", os.RemoveAll(client.SpillDir("")))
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
	var req client.Request
	_ = conn.SetReadDeadline(time.Now().Add(redialFor))
	if json.NewDecoder(conn).Decode(&req) != nil {
		return
	}
	// A caller that has left or stalled does not stop the work that it asked for.
	send := func(r client.Reply) {
		_ = conn.SetWriteDeadline(time.Now().Add(redialFor))
		_ = json.NewEncoder(conn).Encode(r)
	}
	send(client.Reply{})
	last := k.dispatch(req, func(text string) { send(client.Reply{Text: text}) })
	last.Done = true
	send(last)
}

func (k *keeper) dispatch(req client.Request, note func(string)) client.Reply {
	switch req.Op {
	case client.OpLeases:
		k.readLeases(req)
	case client.OpTurnEnded:
		k.each(req.Target.Root, (*graph).lookAgain)
	case client.OpAnswered:
		k.each(req.Target.Root, (*graph).noteAnswer)
	case client.OpLook:
		if g := k.borrowShown(req.Target.Root); g != nil {
			defer k.giveBack(g)
			return client.Reply{Result: &client.Result{Gate: g.rescan()}}
		}
	default:
		return k.share(req, note)
	}
	return client.Reply{}
}

// share carries out a command, or joins the very same one that is under way. A
// query is never joined, as the disk may have changed since the other began.
func (k *keeper) share(req client.Request, note func(string)) client.Reply {
	do := func() (any, error) {
		g := k.borrow(req)
		defer k.giveBack(g)
		return g.command(req, note)
	}
	var result any
	var err error
	if key, _ := json.Marshal(req); req.Op == client.OpRebuild || req.Op == client.OpCLI || req.Op == client.OpTools { //nolint:errchkjson // It came as JSON.
		result, err, _ = k.flights.Do(string(key), do)
	} else {
		result, err = do()
	}
	if err != nil {
		return client.Reply{Fault: new(scrubbed(err))}
	}
	return client.Reply{Result: new(result.(client.Result))}
}

// scrubbed is the fault in err, fit to be stored and shown.
func scrubbed(err error) cgc.Fault {
	fault := cgc.AsFault(err)
	fault.Detail = session.Scrub(fault.Detail)
	return fault
}
