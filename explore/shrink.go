package explore

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// minShrinkTime lets a brief search shorten its scripts too.
const minShrinkTime = 10 * time.Second

// shortenAll shares the time out. What one lead leaves of its share goes to the later ones.
func (s *search) shortenAll(ctx context.Context) error {
	end := time.Now().Add(max(s.For, minShrinkTime))
	// Shortening one script may come upon another error.
	for i := 0; i < len(s.leads); i++ {
		l := s.leads[i]
		s.tell("shortening the %d step(s) to %s", len(l.Script.Steps), l.Error)
		share := time.Until(end) / time.Duration(len(s.leads)-i)
		k := &shrinker{search: s, lead: l, deadline: time.Now().Add(share), tried: map[string]bool{}}
		k.shrink(ctx)
		if k.err != nil {
			return k.err
		}
		if err := s.verifyNew(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A shrinker plays variants of a lead's trail. The search notes each shorter way to the error that they come upon.
type shrinker struct {
	search   *search
	lead     *lead
	deadline time.Time
	tried    map[string]bool
	// seeds counts the other seeds that have been tried.
	seeds int
	err   error
}

func (k *shrinker) turns() []turn { return k.lead.shortest.turns }

func (k *shrinker) isDone() bool { return k.err != nil || time.Now().After(k.deadline) }

// shrink tries the large cuts first, since each try costs a boot.
func (k *shrinker) shrink(ctx context.Context) {
	k.cutLoops(ctx)
	k.cut(ctx, func(i int, _ turn) bool { return i < len(k.turns())-1 })
	k.cut(ctx, func(i int, t turn) bool { return i < len(k.turns())-1 && !t.hadEffect })
	for !k.isDone() {
		k.reseed(ctx)
		before := k.lead.shortest
		k.cutRuns(ctx)
		if !k.lead.shortest.isShorterThan(before) {
			return
		}
	}
}

// cutLoops takes out the walks that come back to the screen on which they began.
func (k *shrinker) cutLoops(ctx context.Context) {
	turns, lastOn, kept := k.turns(), map[string]int{}, map[int]bool{}
	for i, t := range turns {
		lastOn[t.screen] = i
	}
	for i := 0; i < len(turns); i++ {
		i = lastOn[turns[i].screen]
		kept[i] = true
	}
	k.cut(ctx, func(i int, _ turn) bool { return !kept[i] })
}

// cutRuns takes out halves, then quarters, and so on down to single turns.
func (k *shrinker) cutRuns(ctx context.Context) {
	for size := len(k.turns()) / 2; size >= 1 && !k.isDone(); size = min(size, len(k.turns())) / 2 {
		// From the end, since what comes before a cut goes as it did.
		for end := len(k.turns()) - 1; end > 0 && !k.isDone(); end = min(end-size, len(k.turns())-1) {
			k.cut(ctx, func(i int, _ turn) bool { return i >= end-size && i < end })
		}
	}
}

// cut drops turns or, since that shifts the frames of the later ones, puts the time that they took in their place.
func (k *shrinker) cut(ctx context.Context, isCut func(int, turn) bool) {
	var dropped, timed []move
	for i, t := range k.turns() {
		if !isCut(i, t) {
			dropped, timed = append(dropped, t.move), append(timed, t.move)
		} else if t.frames > 0 {
			timed = append(timed, waiting(t.frames))
		}
	}
	if seed := k.lead.shortest.seed; len(dropped) < len(k.turns()) && !k.try(ctx, seed, dropped) {
		k.try(ctx, seed, timed)
	}
}

// maxUnluckySeeds is how many seeds in a row may bring nothing.
const maxUnluckySeeds = 8

// reseed looks for a game in which an action that is repeated until it fails does so sooner.
func (k *shrinker) reseed(ctx context.Context) {
	for unlucky := 0; unlucky < maxUnluckySeeds && !k.isDone(); unlucky++ {
		moves := k.lead.shortest.moves()
		if last := len(moves) - 1; !slices.ContainsFunc(moves[:last], moves[last].equals) {
			return
		}
		k.seeds++
		if k.try(ctx, seedAfter(k.search.result.Seed, k.search.result.Games+k.seeds), moves) {
			unlucky = -1
		}
	}
}

// nameOf is the same for moves that try would play the same way.
func nameOf(seed int, moves []move) string {
	for last := len(moves) - 1; last > 0 && moves[last].equals(moves[last-1]); last-- {
		moves = moves[:last]
	}
	return fmt.Sprint(seed, moves)
}

// try plays the moves, and reports whether they were a shorter way to the error.
// The last is repeated for as long as that would be so: an error of chance that a cut has lost may come with a later throw of the dice.
func (k *shrinker) try(ctx context.Context, seed int, moves []move) bool {
	moves = joinWaits(moves)
	name, best := nameOf(seed, moves), k.lead.shortest
	if k.isDone() || k.tried[name] || name == nameOf(best.seed, best.moves()) || len(moves) == 0 {
		return false
	}
	k.tried[name] = true
	g, err := k.search.open(ctx, seed)
	if err != nil {
		k.err = err
		return false
	}
	defer g.close()
	for i := 0; len(g.turns) < len(best.turns) && !g.isOver && !k.lead.shortest.isShorterThan(best); i++ {
		played := len(g.turns)
		g.replay(ctx, moves[min(i, len(moves)-1)])
		if i >= len(moves)-1 && len(g.turns) == played {
			break
		}
	}
	k.err = context.Cause(ctx)
	return k.lead.shortest.isShorterThan(best)
}

// replay leaves out the press of a button that is not there, for which a script would wait.
func (g *game) replay(ctx context.Context, m move) {
	view, _ := g.look(ctx) // a game that is lost has no buttons, and says so to any other move
	if m.button() == "" || slices.Contains(view.buttons, m.button()) {
		g.act(ctx, m)
	}
}
