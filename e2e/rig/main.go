//go:build e2e

// Package rig runs the built agent-hud beside real agents in a real tmux. Only the model is scripted.
//
// Each test gets its own HOME, git workspace, tmux server and model server, so tests can run in parallel.
// The whole test binary runs in a network namespace that has nothing but loopback, which makes it Linux only.
// The rig imports nothing of the product: it sees what a user sees.
package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const (
	binaryEnv  = "E2E_BINARY"   // an agent-hud to test, with its agent-hud-hook beside it, in place of a fresh build
	maxWaitEnv = "E2E_MAX_WAIT" // caps each wait, for a quick failure while a test is written
	sourceEnv  = "E2E_SOURCE"   // the repository; set only inside the namespace
)

// Main is the body of TestMain. It builds the product, then runs the tests in a copy of this process that has no network.
func Main(m *testing.M) {
	var err error
	if os.Getenv(sourceEnv) == "" {
		err = runIsolated()
	} else if err = enableLoopback(); err == nil {
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rig:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Source returns the path of a file in the repository.
func Source(path string) string { return filepath.Join(os.Getenv(sourceEnv), path) }

// Binary returns the path of the agent-hud under test.
func Binary() string { return os.Getenv(binaryEnv) }

// HookBinary returns the path of the agent-hud-hook beside it.
func HookBinary() string { return filepath.Join(filepath.Dir(Binary()), "agent-hud-hook") }

func runIsolated() error {
	gomod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("find the module: %w", err)
	}
	source := filepath.Dir(strings.TrimSpace(string(gomod)))

	binary := Binary()
	if binary == "" {
		dir, err := os.MkdirTemp("", "hud-build-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "agent-hud")
		if err := errors.Join(Build(source, binary), Build(filepath.Join(source, "cmd/agent-hud-hook"), binary+"-hook")); err != nil {
			return err
		}
	}

	tests := exec.Command("/proc/self/exe", os.Args[1:]...)
	tests.Env = append(os.Environ(), sourceEnv+"="+source, binaryEnv+"="+binary)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = isolation()
	if err := tests.Start(); err != nil {
		return fmt.Errorf("enter a network namespace (needs root or unprivileged user namespaces): %w", err)
	}
	return tests.Wait()
}

// Build compiles the program in dir as `make build` does: static and stripped.
func Build(dir, out string) error {
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", out, ".")
	build.Dir = dir
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if log, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", dir, err, log)
	}
	return nil
}

func isolation() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		// Stay the same user, with just the capability to enable loopback.
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	return attr
}

func enableLoopback() error {
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP)
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	return errors.Join(unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo), unix.Close(fd))
}
