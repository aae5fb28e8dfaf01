package claude

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"agent-hud/fifo"
	"agent-hud/host"
)

const (
	// siblingHead is enough of a first line to hold the session's id, as a rule.
	siblingHead = 2 << 10
	// coarsestMtime is the largest step in which a file system counts times. A change within it may not show.
	coarsestMtime = 2 * time.Second
)

// siblingList is the subagents' files that old versions left in a project's folder, beside the transcripts.
type siblingList struct {
	owners    map[string]string   // sessions, by file name
	bySession map[string][]string // file names
	// validAt is the folder's time, if the list holds for as long as that stays the same.
	validAt time.Time
}

// siblingLists has the latest list of each folder. Without it each session would open the files of all the others.
var siblingLists sync.Map

// siblingsIn returns the names of a folder's subagent files, by session. The result is shared, and must not be changed.
func siblingsIn(dir string) map[string][]string {
	info, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	stored, _ := siblingLists.Load(dir)
	old, _ := stored.(siblingList)
	if old.validAt.Equal(info.ModTime()) {
		return old.bySession
	}
	list := siblingList{owners: map[string]string{}, bySession: map[string][]string{}}
	entries, err := os.ReadDir(dir)
	complete := err == nil
	for _, entry := range entries {
		name := entry.Name()
		if _, isAgent := agentNamedBy(name); !isAgent {
			continue
		}
		owner := old.owners[name]
		if owner == "" {
			owner = ownerOf(filepath.Join(dir, name))
		}
		if owner != "" {
			list.owners[name], list.bySession[owner] = owner, append(list.bySession[owner], name)
		} else if file, err := entry.Info(); err == nil && time.Since(file.ModTime()) < time.Hour {
			complete = false // Its first line may be still to come.
		}
	}
	if complete && time.Since(info.ModTime()) > coarsestMtime {
		list.validAt = info.ModTime()
	}
	siblingLists.Store(dir, list)
	return list.bySession
}

// ownerOf goes by a file's first line, since no record names the warm-up agents.
func ownerOf(path string) string {
	id := string(host.Leading(host.FirstLine(path, siblingHead), "sessionId"))
	if id == "" {
		file := fifo.Tail{Path: path}
		_, _ = file.Read(1, func(line []byte) { id = host.FieldsOf(line).Text("sessionId") }) // One that cannot be read may be any session's.
	}
	if strings.Contains(id, "/") {
		return ""
	}
	return id
}
