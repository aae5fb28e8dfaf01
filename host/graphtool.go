package host

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"

	"agent-hud/cgc"
	"agent-hud/internal/binary"
	"agent-hud/internal/proc"
)

// GraphToolCommand is the hidden command of agent-hud that reads a GraphToolRequest and prints a
// GraphToolReply. It lets a hook offer our graph tools without linking them.
const GraphToolCommand = "graph-tool"

// GraphToolRequest calls a graph tool for an agent that started in Dir, or with no Call lists ours.
type GraphToolRequest struct {
	Agent proc.ID
	Dir   string
	Call  *cgc.Call
	// CanAsk is set if the user can be asked to confirm. Agreed is the question that they said yes to.
	CanAsk bool
	Agreed string
}

// GraphToolReply holds the list of tools, or the result of a call.
type GraphToolReply struct {
	Tools  []cgc.Tool
	Text   string
	Failed bool
	// Question is set if the call needs a confirmation, after which it should be repeated.
	Question string
}

// Send runs GraphToolCommand and waits for its reply.
func (r GraphToolRequest) Send(ctx context.Context) (reply GraphToolReply, err error) {
	program, err := binary.Main()
	if err != nil {
		return reply, err
	}
	input, err := json.Marshal(r)
	if err != nil {
		return reply, err
	}
	cmd := exec.CommandContext(ctx, program, GraphToolCommand)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		return reply, fmt.Errorf("agent-hud %s: %w", GraphToolCommand, err)
	}
	err = json.Unmarshal(output, &reply)
	return reply, err
}
