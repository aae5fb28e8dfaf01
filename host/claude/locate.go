package claude

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"agent-hud/host"
	"agent-hud/internal/registry"
	"agent-hud/internal/regular"
)

// Locate implements host.AgentTracker. Neither /cd nor sending a session to the background fires a hook for it.
func (Host) Locate(rec registry.Record) (host.Location, bool) {
	file := sessionFile(rec.Env, rec.Process.PID)
	if file.Get("sessionId").Str != rec.ID {
		return host.Location{}, false
	}
	at := host.LocationOf(rec)
	at.Spare, at.ContinuedIn = file.Get("spare").Bool(), file.Get("parkedJobId").Str
	// /cd takes the transcript along, which a cd in the agent's shell does not.
	if cwd := file.Get("cwd").Str; filepath.IsAbs(cwd) && (cwd != rec.Dir || rec.Found) && !regular.Exists(rec.Transcript) {
		if path := findTranscript(rec.Env, cwd, rec.ID); path != "" {
			at.Dir, at.Transcript = cwd, path
		} else if rec.Found {
			at.Dir, at.Transcript = cwd, transcriptPath(rec.Env, cwd, rec.ID)
		}
	}
	return at, true
}

// sessionDir is the directory that a hook's session belongs to. CLAUDE_PROJECT_DIR stays the same through /cd,
// and the payload's cwd follows the agent's shell, so the transcript's folder decides.
func (p *payload) sessionDir(listed string) string {
	project, cwd := os.Getenv("CLAUDE_PROJECT_DIR"), p.Text("cwd")
	switch folder := filepath.Base(filepath.Dir(p.Transcript)); {
	case p.Trigger == host.Move:
		return cwd
	case folder == projectFolder(project):
		return project
	case folder != projectFolder(cwd) && listed != "":
		return listed
	case folder == projectFolder(cwd) || project == "":
		return cwd
	}
	return project
}

// projectFolder names the folder of a directory's transcripts, unless the name is so long that Claude Code shortens it.
func projectFolder(dir string) string {
	var name strings.Builder
	for _, c := range utf16.Encode([]rune(dir)) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' {
			name.WriteByte(byte(c))
		} else {
			name.WriteByte('-')
		}
	}
	return name.String()
}

func transcriptPath(env map[string]string, dir, id string) string {
	return filepath.Join(configDir(env), "projects", projectFolder(dir), id+".jsonl")
}

// findTranscript looks in dir's folder, and then in every other. It returns "" if there is none.
func findTranscript(env map[string]string, dir, id string) string {
	expected := transcriptPath(env, dir, id)
	if regular.Exists(expected) {
		return expected
	}
	projects := filepath.Dir(filepath.Dir(expected))
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if path := filepath.Join(projects, folder.Name(), id+".jsonl"); regular.Exists(path) {
			return path
		}
	}
	return ""
}
