package main

import (
	"os"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"agent-hud": main}) }

// TestScripts runs the real commands, each script in a home of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"unpack-released": unpackReleased, "stdout-has-json": stdoutHasJSON},
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir+"/home")
			env.Setenv("AGENT_HUD_HOME", env.WorkDir+"/state")
			env.Setenv("CLAUDE_PROJECT_DIR", env.WorkDir)
			env.Setenv("CLAUDE_PID", strconv.Itoa(os.Getpid()))
			env.Setenv("CGC_EXECUTABLE", "/no/cgc")
			return nil
		},
	})
}
