//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"agent-hud/e2e/rig"
)

// reportsAllSpend waits until the session has the output of every request but the title's, which no transcript holds.
func reportsAllSpend(r *rig.Rig) {
	r.Eventually("every request to be counted", func() bool {
		requests := slices.DeleteFunc(r.Model.Requests(), func(q rig.Request) bool { return q.Kind == rig.Title })
		return r.Status().Get("session.usage.output").Int() == int64(len(requests)*rig.DefaultUsage.Output)
	})
}

func agentsAre(phase string, statuses ...string) rig.Fields {
	return rig.Fields{"session.phase": phase, "session.agents.#.status": statuses}
}

func TestTeammatesFinishOrAreStopped(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
	c, review := r.Claude("--allowedTools Bash --teammate-mode in-process"), r.Latch()
	teammate := func(name string, work *rig.Latch) rig.Reply {
		r.Model.On("be "+name, rig.Bash(work.Command()))
		return rig.Call("Agent", rig.Input{"name": name, "description": "Be " + name, "prompt": "be " + name, "subagent_type": "general-purpose"})
	}
	c.Ask("team up", teammate("rev", review))
	r.Reports(agentsAre("active", "running"))
	review.Open()
	r.Reports(agentsAre("idle", "done"))

	c.Ask("one more", teammate("slow", r.Latch()))
	r.Reports(rig.Fields{"session.agents.1.tool": "Bash", "session.agents.#.task": []string{"Be rev", "Be slow"}})
	c.Ask("stop it", rig.Call("TaskStop", rig.Input{"task_id": "slow"}))
	r.Reports(agentsAre("idle", "done", "failed"))
	r.Reports(rig.Fields{"session.prompts": 3})
	reportsAllSpend(r)
}

func TestWorkflowsFinishAndTasksAreStopped(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	c, review := r.Claude("--allowedTools Bash,Workflow"), r.Latch()
	r.Model.On("review it", rig.Bash(review.Command()))
	c.Ask("run a workflow", rig.Call("Workflow", rig.Input{"script": "export const meta = {name:'review',description:'Review'}\nreturn await agent('review it')"}))
	r.Reports(agentsAre("active", "running"))
	review.Open()
	r.Reports(agentsAre("idle", "done"))

	r.Model.On("dig", rig.Bash(r.Latch().Command()))
	c.Ask("start both", rig.Delegate("dig"), rig.Call("Bash", rig.Input{"command": r.Latch().Command(), "run_in_background": true}))
	r.Reports(rig.Fields{"session.agents.1.tool": "Bash", "session.jobs.#.status": []string{"running"}})
	stop := func(path string) rig.Reply {
		return rig.Call("TaskStop", rig.Input{"task_id": r.Status().Get(path).Str})
	}
	c.Ask("stop both", stop("session.agents.1.id"), stop("session.jobs.0.id"))
	r.Reports(agentsAre("idle", "done", "failed"))
	r.Reports(rig.Fields{"session.jobs.#.status": []string{"stopped"}, "session.prompts": 3})
	reportsAllSpend(r)
}
