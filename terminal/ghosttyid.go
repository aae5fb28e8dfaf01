package terminal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"agent-hud/internal/proc"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
)

// ghosttyList gives a line for each pane, with its id and one property.
const ghosttyList = `set listing to ""
repeat with aPane in terminals
set listing to listing & (id of aPane) & " " & (%s of aPane) & linefeed
end repeat
return listing`

const (
	// titleLag is how long Ghostty may take to report a new title.
	titleLag = 150 * time.Millisecond
	// titleTries allows for an agent that sets the title at the same moment.
	titleTries = 4
)

var errNotInGhostty = errors.New("no pane of Ghostty is known to be the agent's; a fixed title hides it in Ghostty 1.3")

func ghosttyFile(pane registry.PaneID, name string) string {
	return filepath.Join(registry.TerminalDir(pane.Key()), "ghostty-"+name)
}

// lastGhosttyID is the result of the last search, and empty if that found nothing.
func lastGhosttyID(pane registry.PaneID) (id string, searched bool) {
	id, err := store.Load[string](ghosttyFile(pane, "id.json"))
	return id, err == nil
}

// find returns Ghostty's id for the pane. It never guesses: the pane with the focus, or one in the same
// directory, may be another agent's.
func (g ghostty) find(ctx context.Context, pane registry.PaneID) (string, error) {
	if !proc.Parse(pane.Instance).Alive() {
		return "", errors.New("the agent's pane has closed") // Its device may be another pane's by now.
	}
	// A second search would take the marker of the first for the title to put back.
	lock := store.NewLock(store.Path("ghostty.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, titleLag); err != nil {
		return "", err
	}
	if id, _ := lastGhosttyID(pane); id != "" {
		return id, nil
	}
	devices, _ := g.list(ctx, "tty") // Ghostty 1.3 has no such property.
	id := keyOf(devices, pane.Pane)
	var err error
	if id == "" {
		id, err = g.findByTitle(ctx, pane.Pane)
	}
	return id, errors.Join(err, store.Save(ghosttyFile(pane, "id.json"), id))
}

// findByTitle gives the device a random title, sees which pane has it, and puts the old one back.
func (g ghostty) findByTitle(ctx context.Context, tty string) (string, error) {
	before, err := g.list(ctx, "name")
	if err != nil {
		return "", err
	}
	marker := fmt.Sprint("agent-hud ", rand.Uint64())
	for range titleTries {
		if err := setTitle(tty, marker); err != nil {
			return "", err
		}
		time.Sleep(titleLag)
		titles, err := g.list(ctx, "name")
		if err != nil {
			return "", errors.Join(err, setTitle(tty, ""))
		}
		if id := keyOf(titles, marker); id != "" {
			return id, setTitle(tty, before[id])
		}
	}
	return "", errors.Join(errNotInGhostty, setTitle(tty, ""))
}

// list returns one property of each pane, by id.
func (g ghostty) list(ctx context.Context, property string) (map[string]string, error) {
	out, err := g.run(ctx, fmt.Sprintf(ghosttyList, property))
	values := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		if id, value, ok := strings.Cut(line, " "); ok {
			values[id] = value
		}
	}
	return values, err
}

// keyOf is empty unless exactly one key has the value.
func keyOf(values map[string]string, want string) (found string) {
	for key, value := range values {
		if value == want && found != "" {
			return ""
		} else if value == want {
			found = key
		}
	}
	return found
}

func setTitle(tty, title string) error {
	return writeTo(tty, "\x1b]2;"+strings.Join(strings.FieldsFunc(title, unicode.IsControl), " ")+"\a")
}
