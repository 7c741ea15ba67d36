package model

import (
	"cmp"
	"maps"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// reachability is known only for the buttons that have been in view, since each check may walk the whole scene.
type reachability struct {
	// obstacles has what keeps a touch from each button that was checked, or "".
	obstacles map[string]string
	isBusy    bool
	// A check is repeated once the scene or the user has stirred since, and the game has had its rest.
	isStale bool
	due     time.Time
}

const (
	// restFactor is how much longer than a check took the game is then left alone.
	restFactor = 150
	// reachBudget ends a round of checks on a scene where they are slow.
	reachBudget = 300 * time.Millisecond
)

// Obstacle says what keeps a real touch from a button, if that is known.
func (m *Model) Obstacle(ref string) string { return m.reach.obstacles[ref] }

// DoubtReach says that what was reachable may no longer be.
func (m *Model) DoubtReach() { m.reach.isStale = true }

// CheckReach is told the rows in view. It checks new buttons at once, and known ones when their rest is over.
func (m *Model) CheckReach(inView []*Branch) {
	r := &m.reach
	if r.isBusy || m.Pause != nil || m.Status == nil {
		return
	}
	var refs []string
	isDue := r.isStale && time.Now().After(r.due)
	for _, b := range inView {
		if _, known := r.obstacles[b.Sel]; b.IsButton && !b.IsMinor && (isDue || !known) {
			refs = append(refs, b.Sel)
		}
	}
	if len(refs) == 0 {
		return
	}
	r.isBusy, r.isStale = true, r.isStale && !isDue
	start, connection := time.Now(), m.connection
	background(m.link, func() (map[string]string, error) {
		found := map[string]string{}
		for _, ref := range refs {
			found[ref] = ""
			if time.Since(start) < reachBudget {
				found[ref] = m.obstacleOf(ref)
			}
		}
		return found, nil
	}, func(found map[string]string, _ error) {
		if m.connection != connection {
			return
		}
		if isDue || r.obstacles == nil {
			r.obstacles, r.due = found, time.Now().Add(max(pollInterval, restFactor*time.Since(start)))
		}
		maps.Copy(r.obstacles, found)
		r.isBusy = false
	})
}

func (l *link) obstacleOf(ref string) string {
	reach, err := ops.Do[bridge.Reach](l.ctx, l.client, "reachable", ops.Args{"ref": ref})
	switch {
	case err != nil || reach.Reachable != bridge.No:
		return ""
	case reach.BlockedBy != nil:
		return "under " + lastSegment(*reach.BlockedBy)
	}
	return cmp.Or(reach.Why, "no touch gets there")
}
