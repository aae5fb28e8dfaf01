package price

import (
	"fmt"

	"agent-hud/internal/store"
)

// Digest changes whenever a price does.
func (t *Table) Digest() string { return store.Key(fmt.Sprint(listingsOrigin, t.models)) }
