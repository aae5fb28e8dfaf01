package session

// Changes is what changed on disk in a session, or in one of its turns.
type Changes struct {
	// Exact is false if a snapshot came late, another agent worked in the same tree meanwhile, or there is no git.
	Exact bool          `json:"exact"`
	Files []ChangedFile `json:"files"` // by path
	// Callers are the calls of changed functions in files that did not change. Nil means that they are not known,
	// and an empty list only that none was found.
	Callers []Caller `json:"callers"`
	// CallersTruncated means that the search for Callers reached a limit, so there may be more.
	CallersTruncated bool `json:"callers_truncated"`
}

// ChangedFile is one file of Changes. Its paths are relative to the workspace.
type ChangedFile struct {
	Path   string  `json:"path"`
	Change Change  `json:"change"`
	From   *string `json:"from"` // the old path of a renamed file
	// Added and Removed count lines. They are nil for a file that is binary, or too large to be stored.
	Added   *int `json:"added"`
	Removed *int `json:"removed"`
}

// Change is what happened to a file.
type Change string

// The changes.
const (
	FileAdded    Change = "added"
	FileModified Change = "modified"
	FileDeleted  Change = "deleted"
	FileRenamed  Change = "renamed"
)

// Caller is a direct call of a function that was changed or removed.
type Caller struct {
	Symbol string `json:"symbol"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	// DefinedIn is the changed file that has or had the function.
	DefinedIn string `json:"-"`
}
