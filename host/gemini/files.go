package gemini

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-hud/host"
)

// A session's file is tmp/PROJECT/chats/session-TIME-ID.jsonl, with only the start of its id.
// A subagent's is chats/SESSION/AGENT.jsonl.
const shortID = 8

func subagentDir(transcript, id string) string {
	return filepath.Join(filepath.Dir(transcript), filepath.Base(id))
}

// subagentFiles maps the files of a session's subagents to their ids.
func subagentFiles(transcript, id string) map[string]string {
	files, dir := map[string]string{}, subagentDir(transcript, id)
	entries, _ := host.ListDir(dir)
	for _, entry := range entries {
		if agent, isLog := strings.CutSuffix(entry.Name(), ".jsonl"); isLog && agent != "" {
			files[filepath.Join(dir, entry.Name())] = agent
		}
	}
	return files
}

// otherFiles returns the other files of a session. Each resume opens a new one before it goes back to the first.
// The new one is used only for a prompt that was typed while Gemini CLI was starting.
func otherFiles(transcript, id string) (paths []string) {
	entries, _ := host.ListDir(filepath.Dir(transcript))
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-"+id[:min(len(id), shortID)]+".jsonl") {
			continue
		}
		if path := filepath.Join(filepath.Dir(transcript), entry.Name()); path != transcript && sessionID(path) == id {
			paths = append(paths, path)
		}
	}
	return paths
}

// resumedFile finds the file that a resumed session goes on in, given the new one that the start's hook names.
func resumedFile(named, id string) string {
	found, largest := named, int64(0)
	for _, path := range otherFiles(named, id) {
		if info, err := os.Stat(path); err == nil && info.Size() > largest {
			found, largest = path, info.Size()
		}
	}
	return found
}

// sessionID reads the id with which a file opens, or gives "".
func sessionID(path string) string {
	const idEnd = 256
	return string(host.Leading(host.FirstBytes(path, idEnd), "sessionId"))
}

// lastMessage returns the last prompt, result or reply of a file. It reads little unless that is long.
func lastMessage(path string) host.Fields {
	for _, size := range []int64{16 << 10, host.ReadBudget} {
		for _, line := range slices.Backward(host.LastLines(path, size)) {
			if kind := string(host.Leading(line, "type")); bytes.HasPrefix(line, []byte(`{"id":`)) && (kind == "gemini" || kind == "user") {
				return host.FieldsOf(line)
			}
		}
	}
	return host.Fields{}
}
