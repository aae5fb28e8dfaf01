package session

import "time"

// Spent is what all agents have cost lately, by the index of past sessions.
type Spent struct {
	// Today and Week hold until DayEnds. The week began on Monday.
	DayEnds time.Time `json:"day_ends"`
	Today   Amount    `json:"today"`
	Week    Amount    `json:"week"`
	// Projects has the week's figure for the workspaces of the listed sessions, each with its other worktrees.
	Projects map[string]Amount `json:"projects,omitempty"`
}

// Amount is a sum that leaves out the models with no price.
type Amount struct {
	// USD is nil if there were requests, and none had a price.
	USD      *float64 `json:"usd"`
	Unpriced []string `json:"unpriced"`
}
