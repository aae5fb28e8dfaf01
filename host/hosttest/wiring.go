package hosttest

import (
	"slices"
	"testing"

	"agent-hud/host"
	"agent-hud/internal/config"
)

func (s Suite) launch(t *testing.T) {
	home := s.isolate(t)
	before := readFiles(t, home)
	for arg, interactive := range map[string]bool{"a prompt with $(shell) syntax": true, "--help": false} {
		launch, err := s.Host.Launch([]string{arg}, config.Load(""))
		check(t, err)
		if slices.Index(launch.Command, s.Host.Name()) != 0 || !slices.Contains(launch.Command, arg) {
			t.Errorf("%q is launched as %q", arg, launch.Command)
		}
		Equal(t, "Interactive for "+arg, launch.Interactive, interactive)
	}
	Equal(t, "the home after Launch", readFiles(t, home), before)
}

func (s Suite) install(t *testing.T, installer host.Installer) {
	home := s.isolate(t)
	before := readFiles(t, home)
	expectAbsent := func(when string) {
		check(t, installer.Upgrade())
		steps, err := installer.Uninstall()
		check(t, err)
		if in := installer.Check(); in.Kind == "" || in.Installed || in.PendingReview != "" || len(in.Problems) > 0 || len(steps) > 0 {
			t.Errorf("%s, Check gives %+v and Uninstall has %d steps", when, in, len(steps))
		}
		Equal(t, "the home "+when, readFiles(t, home), before)
	}
	steps, err := installer.Install(config.Load(""), true)
	check(t, err)
	if len(steps) == 0 || slices.ContainsFunc(steps, func(step host.Step) bool { return step.Description == "" }) {
		t.Errorf("Install has the steps %+v", steps)
	}
	expectAbsent("before the steps are taken")
	if s.InstallRunsAgent {
		return
	}

	run := func(steps []host.Step, err error) {
		check(t, err)
		for _, step := range steps {
			check(t, step.Do(t.Context()))
		}
	}
	run(steps, nil)
	installed := readFiles(t, home)
	run(installer.Install(config.Load(""), true))
	check(t, installer.Upgrade())
	Equal(t, "the home after a second Install and an Upgrade", readFiles(t, home), installed)
	if in := installer.Check(); !in.Installed || len(in.Problems) > 0 {
		t.Errorf("after Install, Check gives %+v", in)
	}
	run(installer.Uninstall())
	expectAbsent("after Uninstall")
}
