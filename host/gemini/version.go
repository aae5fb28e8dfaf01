package gemini

// OldestTested implements host.Versioned.
func (Host) OldestTested() string { return "0.72.0" }
