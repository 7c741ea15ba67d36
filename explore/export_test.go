package explore

import (
	"testing"
	"time"
)

// SetHangTime holds until the test ends.
func SetHangTime(t *testing.T, d time.Duration) {
	usual := hangTime
	hangTime = d
	t.Cleanup(func() { hangTime = usual })
}
