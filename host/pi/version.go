package pi

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.85.1" }
