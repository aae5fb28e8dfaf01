package monitor

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"

	"agent-hud/history/index"
	"agent-hud/host/all"
	"agent-hud/internal/binary"
	"agent-hud/internal/registry"
	"agent-hud/internal/store"
	"agent-hud/session/price"
)

// ScanCommand is the hidden command that runs Scan.
const ScanCommand = "scan"

const scanNiceness = 10

// Scan brings the index up to date with the records of every host.
func Scan(ctx context.Context) error { return updateIndex(ctx, price.Load(), nil) }

// scanInChild runs Scan in a process of its own, which yields to the agents, stops at once and takes its memory with it.
func scanInChild(ctx context.Context) error {
	child := exec.CommandContext(ctx, binary.Path(), ScanCommand)
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := child.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, scanNiceness) // On Linux only a group covers every thread.
	return child.Wait()
}

// updateIndex logs the records that it could not read, and counts the rest.
func updateIndex(ctx context.Context, prices *price.Table, only []registry.Record) error {
	problems, err := index.Update(ctx, index.Options{Hosts: all.Hosts(), Prices: prices, Only: only})
	if len(problems) > 0 {
		store.Log("index", fmt.Errorf("records not read: %d, such as %w", len(problems), problems[0]))
	}
	return err
}
