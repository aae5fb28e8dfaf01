package store

import (
	"bytes"
	"fmt"
	"os"
	"time"
)

const logLimit = 256 << 10

// LogPath is where errors go that have no one to be shown to.
func LogPath() string { return Path("errors.log") }

// Log notes an error. One full log is kept beside the current one. A log that
// cannot be written is given up on: there is nowhere left to complain.
func Log(source string, err error) {
	if err == nil || os.MkdirAll(Path(), DirMode) != nil {
		return
	}
	path := LogPath()
	if info, err := os.Stat(path); err == nil && info.Size() > logLimit {
		_ = os.Rename(path, path+".1")
	}
	file, openErr := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, FileMode)
	if openErr != nil {
		return
	}
	_, _ = fmt.Fprintf(file, "%s %s: %.2000q\n", time.Now().Format(time.RFC3339), source, err.Error())
	_ = file.Close()
}

// LastLogged is the newest line of the log, if it is no older than this.
func LastLogged(within time.Duration) string {
	if info, err := os.Stat(LogPath()); err != nil || time.Since(info.ModTime()) > within {
		return ""
	}
	log, _ := os.ReadFile(LogPath())
	log = bytes.TrimSpace(log)
	return string(log[bytes.LastIndexByte(log, '\n')+1:])
}
