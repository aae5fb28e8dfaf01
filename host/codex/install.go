package codex

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"agent-hud/cgc/client"
	"agent-hud/guidance"
	"agent-hud/host"
	"agent-hud/internal/binary"
	"agent-hud/internal/config"
	"agent-hud/internal/store"
)

// created lists what an installation had to create, which an uninstall removes again if it is then empty.
// It has files by their paths, and members of hooks.json by their keys.
type created []string

func createdPath() string {
	return store.Path(Host{}.Name(), "created-"+store.Key(host.RealDir(codexHome(environment())))+".json")
}

func loadCreated() created {
	c, _ := store.Load[created](createdPath())
	return c
}

func (c *created) note(name string, existed bool) {
	if !existed && !c.has(name) {
		*c = append(*c, name)
	}
}

func (c *created) has(name string) bool { return slices.Contains(*c, name) }

func skillPath() string {
	return filepath.Join(codexHome(environment()), "skills", guidance.SkillName, "SKILL.md")
}

func step(description string, do func() error) host.Step {
	return host.Step{Description: description, Do: func(context.Context) error { return do() }}
}

// Install implements host.Installer. Trusting the hooks is left to the user.
func (Host) Install(cfg config.Config, _ bool) ([]host.Step, error) {
	made := loadCreated()
	hooks, err := readHooks()
	if err != nil {
		return nil, err
	}
	if err := hooks.add(&made); err != nil {
		return nil, err
	}
	addServer, err := addServerSteps(&made)
	if err != nil {
		return nil, err
	}
	steps := append([]host.Step{step("add the hooks to "+hooksPath(), func() error {
		if err := store.Save(createdPath(), made); err != nil {
			return err
		}
		return hooks.Write()
	})}, addServer...)
	if !cfg.Guidance.RoutingSkill {
		return append(steps, removeSkillSteps(made)...), nil
	}
	made.note(skillPath(), host.EntryExists(skillPath()))
	if made.has(skillPath()) { // Otherwise the file is the user's.
		steps = append(steps, step("write the skill to "+skillPath(), writeSkill))
	}
	return steps, nil
}

func writeSkill() error { return store.WriteFile(skillPath(), []byte(guidance.Skill)) }

func removeSkillSteps(made created) []host.Step {
	if !made.has(skillPath()) || !host.EntryExists(skillPath()) {
		return nil
	}
	return []host.Step{step("remove "+skillPath(), func() error {
		err := os.Remove(skillPath())
		_ = os.Remove(filepath.Dir(skillPath())) // It stays if the user has put more there.
		return err
	})}
}

// Uninstall implements host.Installer. Codex's record of the user's trust is its own, and stays.
func (Host) Uninstall() ([]host.Step, error) {
	made := loadCreated()
	steps, err := removeServerSteps(made)
	hooks, hooksErr := readHooks()
	if err = errors.Join(err, hooksErr); err != nil {
		return nil, err
	}
	steps = append(steps, removeSkillSteps(made)...)
	if !hooks.installed() {
		return steps, nil
	}
	return append(steps, step("remove the hooks from "+hooksPath(), func() error {
		defer os.Remove(createdPath())
		if hooks.remove(made); made.has(hooksPath()) && hooks.IsEmpty() {
			return os.Remove(hooksPath())
		}
		return hooks.Write()
	})), nil
}

// Upgrade implements host.Installer. It leaves the hooks alone, since a changed one would stop until it is reviewed.
func (Host) Upgrade() error {
	if made := loadCreated(); made.has(skillPath()) && host.EntryExists(skillPath()) {
		return writeSkill()
	}
	return nil
}

// Check implements host.Installer.
func (Host) Check() host.Installation {
	in := host.Installation{Kind: "set of hooks"}
	hooks, err := readHooks()
	if err != nil || !hooks.installed() {
		return in
	}
	in.Installed = true
	problem := func(cause, fix string) { in.Problems = append(in.Problems, host.Problem{Cause: cause, Fix: fix}) }
	s, _, err := readSettings(settingsPath(environment()))
	if err != nil {
		problem(err.Error(), "correct that file")
		return in
	}
	var damaged, disabled bool
	for _, event := range hookEvents {
		place, group := hooks.ourGroup(event)
		state := s.stateOf(event, place)
		damaged = damaged || group.Get("hooks.0.command").Str != hookCommand()
		if disabled = disabled || isOff(state.Enabled); place >= 0 && state.TrustedHash != hashOf(event, group) {
			in.PendingReview = "start codex, and trust the hooks that run " + filepath.Base(binary.HookPath()) + " when it asks"
		}
	}
	if damaged {
		problem("a hook is missing or changed, or belongs to another state directory", "agent-hud install codex")
	}
	if disabled {
		problem("a hook is turned off", "turn it on under /hooks in codex")
	}
	if isOff(s.Features.Hooks) {
		problem("Codex's hooks are turned off", "codex features enable hooks")
	}
	if s.lacksGraphServer() && client.Installed() {
		in.Advice = append(in.Advice, host.Problem{Cause: "it has the graph's tools only under `run`", Fix: "agent-hud install codex"})
	}
	return in
}
