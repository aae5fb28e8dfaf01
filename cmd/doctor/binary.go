package doctor

import (
	"context"

	"agent-hud/internal/binary"
)

// checkBinary runs the copies of both programs that agents call.
func (c checker) checkBinary(ctx context.Context, wired bool) {
	if !wired {
		c.report(finding{subject: "binary", result: binaryUnused, version: binary.Version()})
		return
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	f := finding{subject: "binary", result: binaryOK, version: binary.Version()}
	if binary.HookIsLink() {
		f.result = binaryNoHookProgram
	}
	for _, path := range []string{binary.HookPath(), binary.Path()} {
		if version, err := binary.VersionOf(ctx, path); err != nil {
			f.result, f.cause = binaryFailed, err.Error()
		} else if version != binary.Version() {
			f.result, f.version = binaryOutdated, version
		}
	}
	c.report(f)
}
