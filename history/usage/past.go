package usage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"agent-hud/history/index"
	"agent-hud/host"
	"agent-hud/internal/parallel"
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
	sums := map[index.SessionKey]*Sum{}
	var adding errgroup.Group
	adding.Go(func() error {
		return index.Tallies(index.Query{Prices: prices}, func(t index.Tally) {
			if sums[t.Session] == nil {
				sums[t.Session] = &Sum{}
			}
			sums[t.Session].Add(t)
		})
	})
	sessions, err := index.Sessions()
	if err := cmp.Or(err, adding.Wait()); err != nil {
		return nil, err
	}
	short, wanted := newLabels(sessions), strings.Fields(strings.ToLower(words))
	sessions = slices.DeleteFunc(sessions, func(s *index.Session) bool { return !matches(s, wanted) })
	gone := goneDirs(sessions)
	return parallel.Map(sessions, func(s *index.Session) Past {
		past := Past{Session: s, ShortID: short.id(s.ID), ShortProject: short.project(s.Project), Resume: resumeLine(s, hosts, gone)}
		if sum := sums[s.Key()]; sum != nil {
			past.Sum = *sum
		}
		past.finish()
		return past
	}), nil
}

// matches takes words in lower case.
func matches(s *index.Session, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{s.Name, s.Project, s.Dir, s.Branch, s.Prompt}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// goneDirs says of each directory and project of the sessions whether it has been removed.
func goneDirs(sessions []*index.Session) map[string]bool {
	gone := map[string]bool{}
	for _, s := range sessions {
		gone[s.Dir], gone[s.Project] = false, false
	}
	for dir := range gone {
		_, err := os.Stat(dir)
		gone[dir] = errors.Is(err, fs.ErrNotExist)
	}
	return gone
}

// resumeLine is a command that resumes the session from any directory.
func resumeLine(s *index.Session, hosts []host.Host, gone map[string]bool) string {
	i := slices.IndexFunc(hosts, func(h host.Host) bool { return h.Name() == s.Host })
	if i < 0 || s.Deleted {
		return ""
	}
	historian, ok := hosts[i].(host.Historian)
	if !ok {
		return ""
	}
	command := historian.ResumeCommand(s.Record)
	for i, word := range command {
		command[i] = shellWord(word)
	}
	line, dir := strings.Join(command, " "), s.Dir
	if line == "" || dir == "" {
		return line
	}
	if gone[dir] && !gone[s.Project] { // Worktrees are often removed.
		dir = s.Project
	}
	return "cd " + shellWord(dir) + " && " + line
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
