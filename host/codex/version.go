package codex

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.177.4" }
