package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"agent-hud/host"
	"agent-hud/session"
)

// taskWindow is how many of the latest task ids are looked for on disk.
const taskWindow = 2000

// deletedTasks is what was last told of the tasks that have gone.
type deletedTasks struct{ Highest, Count int }

func (s *source) taskDir() string {
	return filepath.Join(configDir(s.rec.Env), "tasks", filepath.Base(s.rec.ID))
}

// readDeletedTasks notices that Claude Code has cleared a finished plan, which fires no hook and leaves
// no record. It notes the highest id so far in a file, and then deletes the file of each task.
func (s *source) readDeletedTasks(emit func(session.Event)) {
	mark := filepath.Join(s.taskDir(), ".highwatermark")
	info, err := os.Stat(mark)
	if err != nil {
		return
	}
	highest := int(host.ReadJSON(mark).Int())
	var gone []session.Todo
	for back := range min(highest, taskWindow) {
		id := strconv.Itoa(highest - back)
		if _, err := os.Stat(filepath.Join(s.taskDir(), id+".json")); os.IsNotExist(err) {
			gone = append(gone, session.Todo{ID: id, Status: session.TodoDeleted})
		}
	}
	now := deletedTasks{highest, len(gone)}
	if now == s.progress.DeletedTasks {
		return
	}
	s.progress.DeletedTasks = now
	for todos := range slices.Chunk(gone, session.TodoLimit) {
		e := session.Event{Kind: session.TodosUpdated, At: info.ModTime().UTC(), Todos: todos}
		emit(host.WithOrigin(e, session.Event{Session: s.rec.ID, FromTranscript: true}))
	}
}
