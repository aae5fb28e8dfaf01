package session

// Money is a billionth of a US dollar. Integers add up the same in any order.
type Money int64

// Dollar is one US dollar.
const Dollar Money = 1e9

// USD is the amount in dollars.
func (m Money) USD() float64 { return float64(m) / float64(Dollar) }

// Usage counts tokens. Input leaves out the cached ones.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// InputSide is all that the model read, which for one request is its context.
func (u Usage) InputSide() int { return u.Input + u.CacheRead + u.CacheWrite }

// Total counts every token.
func (u Usage) Total() int { return u.InputSide() + u.Output }

// Plus is the sum of two counts.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite}
}

// Minus is the difference of two counts.
func (u Usage) Minus(v Usage) Usage {
	return Usage{u.Input - v.Input, u.Output - v.Output, u.CacheRead - v.CacheRead, u.CacheWrite - v.CacheWrite}
}

// Billing is what a request's price depends on, besides its model and its Usage.
type Billing struct {
	// HourWrites is the part of Usage.CacheWrite that is kept for an hour.
	HourWrites int
	// Searches counts the web searches that the provider ran.
	Searches     int
	Fast, USOnly bool
	// UnknownRate is set if the record names a speed or a step that may have a price of its own.
	UnknownRate bool
}
