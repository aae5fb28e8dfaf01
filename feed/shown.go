package feed

import (
	"os"
	"time"

	"github.com/gofrs/flock"

	"agent-hud/history/changes"
	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
	"agent-hud/session/price"
)

// shown is the session that a pane shows. A switch replaces it whole.
type shown struct {
	*reader
	publisher *publisher
	paneLock  *flock.Flock
	marks     marks

	counter       changes.Counter
	onDisk        onDisk
	callers       *callersReader // nil unless the session is followed
	changesReader *changesReader // nil unless the session is followed

	// servers holds the MCP servers that the host's settings name.
	servers      []host.Server
	watchedPaths []string // of the source
	pipeMissing  bool
	switchedAt   time.Time
	// earlierModel is the one that the agent had when it left its last session.
	earlierModel string
}

// show claims a session for this pane, and goes on from its checkpoint.
func show(id string, prices *price.Table) *shown {
	s := &shown{reader: newReader(id, prices), publisher: newPublisher(id), paneLock: sessionLock(id, paneLock)}
	s.loadCheckpoint()
	return s
}

// leave lets another pane take the session over.
func (s *shown) leave() {
	if s.id != "" {
		_ = s.paneLock.Close()
		s.publisher.release()
	}
}

// publish tells the other panes, once whoever read the session before has let go.
func (s *shown) publish() (wait time.Duration) {
	if s.rec.ID == "" {
		return 0
	}
	if _, err := os.Stat(registry.Path(s.id)); err != nil {
		s.leave() // The locks were deleted with the record, and must be taken anew once a hook has restored it.
		return 0
	}
	_, _ = s.paneLock.TryLock() // A second pane on the session takes it when the first has gone.
	if s.publisher.acquire() {
		return s.publisher.publish(s.reader)
	}
	if _, err := os.Stat(s.publisher.path); err != nil {
		return handoverRetry // The last reader has withdrawn its summary, and is about to unlock.
	}
	return 0
}

func (s *shown) loadServers() {
	if s.host != nil {
		s.servers = host.MCPServers(s.host, s.rec)
	}
}

func (s *shown) summary() session.Summary {
	sum := s.reader.summary()
	if sum.Model == "" {
		sum.Model = s.earlierModel
		sum = s.describe(sum)
	}
	return s.counter.Fill(sum)
}
