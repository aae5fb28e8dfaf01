package store

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"agent-hud/internal/regular"
)

const logLimit = 256 << 10

// LogPath is the log of errors that no user is there to see.
func LogPath() string { return Path("errors.log") }

// Log appends an error to the log, and keeps one full log beside the current one.
// It ignores its own failures, as there is nowhere left to report them.
func Log(source string, err error) {
	if err == nil || os.MkdirAll(Path(), DirMode) != nil {
		return
	}
	path := LogPath()
	if info, err := os.Stat(path); err == nil && info.Size() > logLimit {
		_ = os.Rename(path, path+".1")
	}
	file, _, openErr := regular.Open(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if openErr != nil {
		return
	}
	_, _ = fmt.Fprintf(file, "%s %s: %.2000q\n", time.Now().Format(time.RFC3339), source, err.Error())
	_ = file.Close()
}

// LastLogged is the newest line of the log, if it was written within that time.
func LastLogged(within time.Duration) string {
	if info, err := os.Stat(LogPath()); err != nil || time.Since(info.ModTime()) > within {
		return ""
	}
	log, _ := regular.Read(LogPath(), 2*logLimit)
	log = bytes.TrimSpace(log)
	return string(log[bytes.LastIndexByte(log, '\n')+1:])
}
