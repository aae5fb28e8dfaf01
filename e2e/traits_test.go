//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agent-hud/e2e/rig"
)

func TestClaudeCodesNameModeAndEffort(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	claude := r.Claude()
	claude.Ask("hello")
	claude.Enter("/rename Cart port")
	claude.Enter("/effort low")
	r.Reports(rig.Fields{"session.name": "Cart port", "session.mode": "acceptEdits", "session.effort": "low"})
	claude.Press("BTab")
	claude.Shows("plan mode")
	claude.Ask("think it over")
	r.Reports(rig.Fields{"session.mode": "plan"})
}

func TestPisNameAndThinkingLevelShowBeforeItsFirstReply(t *testing.T) {
	t.Parallel()
	for _, version := range rig.PiVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.AddPi(version)
			models := r.PiFile("models.json")
			r.Write(models, strings.Replace(r.Read(models), `"maxTokens"`, `"reasoning":true,"maxTokens"`, 1))
			pi := r.PiRPC("agent-hud", "run", "pi")
			id := []string{"--session", pi.Do("get_state", nil).Get("sessionId").Str}
			r.Reports(rig.Fields{"session.name": nil, "session.effort": "medium"}, id...)
			pi.Do("set_session_name", rig.Input{"name": "Router work"})
			pi.Do("set_thinking_level", rig.Input{"level": "high"})
			r.Reports(rig.Fields{"session.name": "Router work", "session.effort": "high"}, id...)
		})
	}
}
