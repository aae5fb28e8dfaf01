package client

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestASandboxsRefusalNamesTheWaysOn(t *testing.T) {
	for _, refusal := range []error{
		&os.PathError{Op: "open", Path: "keeper.lock", Err: syscall.EROFS},
		os.NewSyscallError("socket", syscall.EPERM),
	} {
		err := explainSandbox(refusal)
		for _, want := range []string{"sandbox (" + refusal.Error(), "MCP tools", `"agent-hud cgc analyze *" to sandbox.excludedCommands`} {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("no %q in: %v", want, err)
			}
		}
	}
	for _, other := range []error{ErrNoAnswer, syscall.EACCES, syscall.ENOSPC} {
		if err := explainSandbox(other); !errors.Is(err, other) || err.Error() != other.Error() {
			t.Errorf("%v became %v", other, err)
		}
	}
}
