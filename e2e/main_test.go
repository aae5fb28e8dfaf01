//go:build e2e

// Package e2e tests the built agent-hud with the real Claude Code, cgc and tmux. Run it with `make e2e`.
package e2e

import (
	"testing"

	"agent-hud/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
