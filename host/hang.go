package host

// An agent waits for each hook command, which keeps the events in order. If our program hangs, these pieces of
// shell make that one wait and not one for each event. They cost a healthy hook no process.
//
// While the program runs, the file $hud_mark has the id of the shell, and afterwards 0. So the id of a shell that
// is gone tells of a timeout. The program then runs in the background, with no reply, until it has once succeeded.
const (
	// MarkRunning and MarkDone overwrite the file's first line, since truncating it would wait for the disk.
	MarkRunning = `echo $$ 1<>"$hud_mark"; `
	MarkDone    = `echo 0 1<>"$hud_mark"; `

	// DefineLimit defines hud_limit, which kills a process that has not ended within ten seconds.
	DefineLimit = `hud_limit() { for _ in 0 1 2 3 4 5 6 7 8 9; do sleep 1; kill -0 "$1" || return; done; kill -9 "$1"; }; `
)

// DetachIfHung starts command in the background and exits, if the last hook timed out. It needs DefineLimit.
// The command's output cannot be written to, so that it does not take a card for delivered that no agent read.
func DetachIfHung(command string) string {
	// It looks twice, since another hook may end between the reading and the test.
	return `hud_hung() { read -r hud_pid <"$hud_mark" && ! kill -0 "$hud_pid"; }; if hud_hung && hud_hung; then hud_input=$(cat); ` +
		`{ printf %s "$hud_input" | ` + command + ` & hud_pid=$!; hud_limit $hud_pid & wait $hud_pid && ` + MarkDone + `} 1</dev/null & exit 0; fi; `
}
