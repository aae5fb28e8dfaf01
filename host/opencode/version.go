package opencode

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "1.19.5" }
