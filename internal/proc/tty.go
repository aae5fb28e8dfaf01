package proc

// TTY returns the pseudo-terminal that the process runs in, and the leader of its session. Devices are reused, so the
// path means that terminal only while the leader lives. A process with no terminal, as a hook may be, gets that of its
// nearest ancestor with one.
func (id ID) TTY() (path string, leader ID, ok bool) {
	if !id.Alive() {
		return "", ID{}, false
	}
	for pid := id.PID; pid > 0; {
		in, err := inspect(pid)
		if err != nil {
			break
		}
		if in.tty != 0 {
			path = ptyPath(in.tty)
			leader, err = ID{PID: pid, Namespace: id.Namespace}.Leader()
			return path, leader, path != "" && err == nil
		}
		pid = in.parent
	}
	return "", ID{}, false
}
