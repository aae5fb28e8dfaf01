package proc

import "slices"

// Parent is the process that started this one, or has adopted it. It is the zero ID if there is none to be seen.
func (id ID) Parent() ID {
	in, err := inspect(id.PID)
	if err != nil || id.Unseen() {
		return ID{}
	}
	parent, _ := Of(in.parent)
	return parent
}

// Children lists the live processes that this one started. On Linux it leaves out those of its other threads.
func (id ID) Children() (found []ID) {
	if !id.Alive() {
		return nil
	}
	for _, pid := range children(id.PID) {
		if child, err := Of(pid); err == nil {
			found = append(found, child)
		}
	}
	return found
}

// Ancestors is the processes that started one, directly or through others.
type Ancestors []ID

// Ancestors lists the nearest first.
func (id ID) Ancestors() (found Ancestors) {
	if id.Unseen() {
		return nil
	}
	in, err := inspect(id.PID)
	for pid := in.parent; err == nil && pid > 0; pid = in.parent {
		if in, err = inspect(pid); err == nil {
			found = append(found, ID{PID: pid, Start: in.start, Namespace: id.Namespace})
		}
	}
	return found
}

// Include reports whether a process, or the server that it is a Part of, is among them.
func (list Ancestors) Include(id ID) bool {
	id.Part = 0
	return slices.Contains(list, id)
}

// DescendsFrom reports whether ancestor started this process, directly or through others.
func (id ID) DescendsFrom(ancestor ID) bool {
	return ancestor.PID != 0 && ancestor.PID != id.PID && id.Ancestors().Include(ancestor)
}
