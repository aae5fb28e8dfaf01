package changes

import (
	"io/fs"
	"os"
	"slices"

	"agent-hud/session"
)

// Counter tells how many files a session's turns changed. It runs no git, and reads the record only when that changes.
type Counter struct {
	rec  record
	file fs.FileInfo
}

func (c *Counter) reload(id string) (changed bool, err error) {
	file, _ := os.Stat(RecordPath(id))
	if file == nil && c.file == nil || os.SameFile(file, c.file) && file.ModTime().Equal(c.file.ModTime()) && file.Size() == c.file.Size() {
		return false, nil
	}
	c.file = file
	c.rec, err = load(id)
	return true, err
}

// Fill sets ChangedFiles, and the Files of each finished turn whose count is exact.
func (c *Counter) Fill(sum session.Summary) session.Summary {
	if len(sum.Turns) == 0 {
		return sum
	}
	_, _ = c.reload(sum.ID) // After an error the counts are unknown.
	sum.Turns = slices.Clone(sum.Turns)
	for i, t := range sum.Turns {
		if running(sum, t) {
			break
		}
		if known := c.rec.find(t); known != nil && known.exact() {
			sum.Turns[i].Files = known.Files
		}
		sum.ChangedFiles = sum.Turns[i].Files
	}
	return sum
}
