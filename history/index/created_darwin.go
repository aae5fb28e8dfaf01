package index

import (
	"time"

	"golang.org/x/sys/unix"
)

// created is when a file was made, or zero if the file system does not say.
func created(path string) time.Time {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Btim.Unix())
}
