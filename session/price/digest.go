package price

import (
	"fmt"

	"agent-hud/internal/store"
)

// Digest changes whenever a price does.
func (t *Table) Digest() string {
	t.digestOnce.Do(func() { t.digest = store.Key(fmt.Sprint(listingsOrigin, t.models)) })
	return t.digest
}
