package client

import (
	"errors"
	"fmt"
	"syscall"
)

// SandboxSetting is the change that lets a sandboxed shell ask the graph, in an agent that has this list.
const SandboxSetting = `"agent-hud cgc analyze *" to sandbox.excludedCommands`

// forbidden reports the errors with which a sandbox refuses a socket or a write. A file's mode gives EACCES instead.
func forbidden(err error) bool { return errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EROFS) }

// explainSandbox adds the ways on to such an error. Its reader is most often an agent.
func explainSandbox(err error) error {
	if !forbidden(err) {
		return err
	}
	return fmt.Errorf("the graph cannot be reached from here, as happens in an agent's sandbox (%w). "+
		"Use the graph's MCP tools, which run outside it. The user can also add %s, if the agent has that setting", err, SandboxSetting)
}
