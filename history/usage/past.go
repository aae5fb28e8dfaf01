package usage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"agent-hud/history/index"
	"agent-hud/host"
	"agent-hud/internal/shell"
	"agent-hud/internal/value"
	"agent-hud/session"
	"agent-hud/session/price"
)

// Past is a session in the list of `history`.
type Past struct {
	*index.Session
	Sum
	// ShortID and ShortProject tell it from all other sessions and projects.
	ShortID, ShortProject string
	// Resume is a line for a shell, and is empty if the session cannot be resumed.
	Resume string
}

// MarshalJSON writes null for what is not known.
func (p Past) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		ID      string     `json:"id"`
		Host    string     `json:"host"`
		Name    *string    `json:"name"`
		Cwd     *string    `json:"cwd"`
		Project *string    `json:"project"`
		Branch  *string    `json:"branch"`
		Began   *time.Time `json:"began"`
		Ended   *time.Time `json:"ended"`
		Sum
		Deleted bool    `json:"deleted"`
		Resume  *string `json:"resume"`
	}{
		p.ID, p.Host, value.NilIfZero(p.Name), value.NilIfZero(p.Dir), value.NilIfZero(p.Project), value.NilIfZero(p.Branch),
		utcOrNil(p.Began), utcOrNil(p.Ended), p.Sum, p.Deleted, value.NilIfZero(p.Resume),
	})
}

func utcOrNil(t time.Time) *time.Time { return value.NilIfZero(t.UTC()) }

// marshal leaves & as it is, so that a command can be copied from the JSON.
func marshal(value any) ([]byte, error) {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	err := out.Encode(value)
	return []byte(text.String()), err
}

// Search lists the sessions that have all the words, the latest to end first.
func Search(words string, hosts []host.Host, prices *price.Table) ([]Past, error) {
	sessions, err := index.Sessions()
	if err != nil {
		return nil, err
	}
	type key struct{ host, id string }
	found, places, short := []Past{}, map[key]int{}, newLabels(sessions)
	for _, s := range sessions {
		if matches(s, words) {
			places[key{s.Host, s.ID}] = len(found)
			found = append(found, Past{Session: s, ShortID: short.id(s.ID), ShortProject: short.project(s.Project), Resume: resumeLine(s, hosts)})
		}
	}
	err = index.Tallies(prices, time.Time{}, time.Time{}, func(t index.Tally) {
		if i, ok := places[key{t.Session.Host, t.Session.ID}]; ok {
			found[i].add(t)
		}
	})
	for i := range found {
		found[i].finish()
	}
	return found, err
}

func matches(s *index.Session, words string) bool {
	text := strings.ToLower(strings.Join([]string{s.Name, s.Project, s.Dir, s.Branch, s.Prompt}, "\n"))
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// resumeLine is a command that resumes the session from any directory.
func resumeLine(s *index.Session, hosts []host.Host) string {
	i := slices.IndexFunc(hosts, func(h host.Host) bool { return h.Name() == s.Host })
	if i < 0 || s.Deleted {
		return ""
	}
	historian, ok := hosts[i].(host.Historian)
	if !ok {
		return ""
	}
	var words []string
	for _, word := range historian.ResumeCommand(s.Record) {
		words = append(words, shellWord(word))
	}
	if s.Dir != "" && words != nil {
		words = append([]string{"cd", shellWord(resumeDir(s)), "&&"}, words...)
	}
	return strings.Join(words, " ")
}

// resumeDir is the session's directory, or its project once that is gone, as a worktree soon is.
func resumeDir(s *index.Session) string {
	if _, err := os.Stat(s.Dir); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(s.Project); err == nil {
			return s.Project
		}
	}
	return s.Dir
}

// shellWord quotes a word for a shell. Characters that a terminal would not show are spelled out, so that what is
// copied from the screen is the same word.
func shellWord(word string) string {
	if session.StripControls(word) == word && !strings.ContainsAny(word, "\n\t") {
		return shell.Join(word)
	}
	var spelled strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || strings.IndexByte(`'\!`, b) >= 0 {
			fmt.Fprintf(&spelled, `\%03o`, b)
		} else {
			spelled.WriteByte(b)
		}
	}
	return "$'" + spelled.String() + "'"
}
