// Package config reads the settings: defaults, then the user's file, then the project's, then the
// environment.
package config

import "time"

// Config holds every setting.
type Config struct {
	Display Display
	Pane    Pane
	// Notify turns on notifications about agents that are not on screen.
	Notify    bool
	Changes   Changes
	Guidance  Guidance
	CGC       CGC
	Lifecycle Lifecycle
	Freshness Freshness
	Proactive Proactive
	Worktree  Worktree
	Output    Output
	Tools     Tools

	// Problems describes each value that was refused. The previous layer's value stays.
	Problems []string
}

// Display is how the pane looks.
type Display struct {
	Theme  string // auto, dark, light, ansi or none
	Glyphs string // auto, unicode or ascii
	Layout Layout
}

// Pane is where the pane opens.
type Pane struct {
	Side  string // right or left
	Width int
}

// Changes is how the changes of each turn are found.
type Changes struct{ Snapshots bool }

// Guidance is what the agent is offered. The card itself has no switch.
type Guidance struct{ RoutingSkill bool }

// CGC is how cgc is run.
type CGC struct {
	Executable          string
	Timeout             time.Duration
	MaintenanceTimeout  time.Duration
	VersionProbeTimeout time.Duration
}

// Lifecycle is what may happen to an index when a session starts.
type Lifecycle struct{ AutoCreate, SyncOnStart bool }

// Freshness is how edits reach the graph.
type Freshness struct {
	AutoSync           bool
	MaxSyncsPerSession int
}

// Proactive is which notes about the graph the agent gets.
type Proactive struct{ SessionNote, DriftSteers, ResultAnnotations bool }

// Worktree is how linked git worktrees are indexed.
type Worktree struct{ Mode string } // off or isolate

// Output is how much of cgc's output is kept.
type Output struct {
	MaxBytes    int
	SpillToTemp bool
}

// Tools is which of our own graph tools are served.
type Tools struct{ CLIGap bool }

// Default is the configuration of someone who has set nothing.
func Default() Config {
	return Config{
		Display:  Display{Theme: "auto", Glyphs: "auto"},
		Pane:     Pane{Side: "right", Width: 44},
		Notify:   true,
		Changes:  Changes{Snapshots: true},
		Guidance: Guidance{RoutingSkill: true},
		CGC: CGC{
			Executable:          "cgc",
			Timeout:             30 * time.Second,
			MaintenanceTimeout:  10 * time.Minute,
			VersionProbeTimeout: 10 * time.Second,
		},
		Lifecycle: Lifecycle{SyncOnStart: true},
		Freshness: Freshness{AutoSync: true, MaxSyncsPerSession: 2},
		Proactive: Proactive{SessionNote: true, DriftSteers: true, ResultAnnotations: true},
		Worktree:  Worktree{Mode: "off"},
		Output:    Output{MaxBytes: 16 << 10, SpillToTemp: true},
		Tools:     Tools{CLIGap: true},
	}
}
