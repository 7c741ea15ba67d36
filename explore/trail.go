package explore

import (
	"maps"
	"slices"
	"strconv"

	"github.com/copse-debug/copse-debug/script"
)

// A move is one action of a player's.
type move struct {
	op   string
	args script.Args
}

func pressing(ref string) move { return move{"press", script.Args{"ref": ref, "real": true}} }

func waiting(frames int) move { return move{"advance", script.Args{"by": frames}} }

func (m move) equals(other move) bool { return m.op == other.op && maps.Equal(m.args, other.args) }

// button is the node that the move presses, or "".
func (m move) button() string {
	ref, _ := m.args["ref"].(string)
	return ref
}

// waits is the number of frames of a move that only waits, or 0.
func (m move) waits() int {
	frames, _ := m.args["by"].(int)
	return frames
}

// A turn is a move as it went.
type turn struct {
	move
	// screen is the one on which it was made.
	screen string
	// steps are the move, and the answers to the dialogs that it opened.
	steps  []script.Step
	frames int
	// hadEffect says that the scene changed.
	hadEffect bool
	errors    []Error
}

// A trail is a game from its start.
type trail struct {
	seed  int
	turns []turn
}

// isShorterThan counts the turns, and then the actions among them.
func (t trail) isShorterThan(other trail) bool {
	if len(t.turns) != len(other.turns) {
		return len(t.turns) < len(other.turns)
	}
	return t.actions() < other.actions()
}

func (t trail) moves() (moves []move) {
	for _, one := range t.turns {
		moves = append(moves, one.move)
	}
	return moves
}

func (t trail) actions() (count int) {
	for _, one := range t.turns {
		if one.waits() == 0 {
			count++
		}
	}
	return count
}

// script passes up to the last turn, and fails there.
func (t trail) script(goal Error) script.Script {
	s := script.Script{Name: goal.String(), Seed: &t.seed}
	for i, one := range t.turns {
		steps := slices.Clone(one.steps)
		for j := range steps {
			if len(one.errors) > 0 && (i < len(t.turns)-1 || goal.isFatal()) {
				steps[j].AllowErrors = new(true)
			}
		}
		s.Steps = append(s.Steps, steps...)
	}
	return s
}

// joinWaits makes one wait of those in a row.
func joinWaits(moves []move) (joined []move) {
	for _, m := range moves {
		if last := len(joined) - 1; last >= 0 && m.waits() > 0 && joined[last].waits() > 0 {
			joined[last] = waiting(joined[last].waits() + m.waits())
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// A point is in CSS pixels from the top left of the canvas.
type point struct{ x, y int }

func (p point) String() string { return strconv.Itoa(p.x) + "," + strconv.Itoa(p.y) }
