package session

import "time"

// TurnRecord is one turn of a session's timeline.
type TurnRecord struct {
	N      int // counted from 1
	Prompt string
	Began  time.Time
	// Turn is zero while it runs.
	Turn
	Calls int
	USD   *float64 // nil if unknown
	// Files counts the files that it changed on disk, if that is known.
	Files *int
}
