package claude

import (
	"path/filepath"
	"reflect"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/session"
)

func (s *source) statusPath() string {
	return filepath.Join(configDir(s.rec.Env), "sessions", strconv.Itoa(s.rec.Process.PID)+".json")
}

// readStatus gives the only sign that a permission prompt was answered. The file is
// rewritten in place, so a torn read is skipped: another change will follow.
func (s *source) readStatus(file gjson.Result, emit func(session.Event)) {
	id, updated := file.Get("sessionId").Str, file.Get("statusUpdatedAt")
	if id == "" || !updated.Exists() {
		return
	}
	e := session.Event{Kind: session.PhaseReported, At: time.UnixMilli(updated.Int()).UTC()}
	switch status, why := file.Get("status").Str, file.Get("waitingFor").Str; {
	case id != s.rec.ID:
		// The file may lag behind the hooks, so naming an earlier session proves nothing.
		if other, _ := registry.Load(id); other.Process == s.rec.Process {
			return
		}
		e.Kind = session.SessionUnconfirmed
	case status == "busy":
		e.Phase = session.Active
	case status == "idle" || status == "shell": // only a background command runs
		e.Phase = session.Idle
	case status == "waiting" && why == "dialog open":
		e.Kind = session.DialogOpened
	case status == "waiting":
		e.Phase, e.Text = session.Waiting, why
	default:
		return
	}
	if e = host.WithOrigin(e, session.Event{Session: s.rec.ID, FromTranscript: true}).Masked(); !reflect.DeepEqual(e, s.progress.Status) {
		s.progress.Status = e
		emit(e)
	}
}
