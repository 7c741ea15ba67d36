// Package explore plays a game at random from a seed, and returns a short script for each error that it meets.
//
// Package driver has the entry point for a real game.
package explore

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/clock"
	"github.com/copse-debug/copse-debug/script"
)

// DefaultTime is how long the game is played unless Options say otherwise.
const DefaultTime = 20 * time.Second

// Options configure a search. The zero value will do.
type Options struct {
	// For is the real time to play. Shortening the scripts may take as long again.
	For time.Duration
	// Seed is that of the first game. The default is the session's, or else a random one.
	Seed *int
	// MaxErrors ends the play once that many have been found. 0 is no limit.
	MaxErrors int
	// Timeout bounds a game's boot and each action. The default is 30 seconds.
	Timeout time.Duration
	// Notice is told how the search goes.
	Notice func(string)
}

// Driver carries out the steps, as it would those of a script.
type Driver interface {
	script.Driver
	script.Stage
	script.Waiter
}

// Result is what a search found.
type Result struct {
	Seed  int       `json:"seed"`
	Items []Finding `json:"items"`
	// BootErrors came before the first action, where no script fails for them.
	BootErrors []Error `json:"bootErrors,omitempty"`
	// Games, Actions and Screens count the play, without the runs that shortened a script.
	Games   int `json:"games"`
	Actions int `json:"actions"`
	Screens int `json:"screens"`
	// Uncontrolled names what took part although it is outside the seed, so that a script may not fail each time.
	Uncontrolled []string `json:"uncontrolled,omitempty"`
}

// Finding is an error, and the way to it.
type Finding struct {
	Error Error `json:"error"`
	// Script fails at its last step.
	Script script.Script `json:"script"`
	// Verified says that the script has been run on a fresh game, and failed with this error.
	Verified bool `json:"verified"`
	// Differed says what happened instead, if it has been run.
	Differed string `json:"differed,omitempty"`
	// FoundAfter is the number of actions that first led to the error.
	FoundAfter int `json:"foundAfter"`
}

// ErrOwnTab is the refusal of a game that was not launched.
var ErrOwnTab = fault.New(fault.Usage, "explore presses whatever it finds and starts the game again and again, so it never plays in a tab of your own; give the game's URL, and it is launched")

// A search is one call of Run.
type search struct {
	Options
	origin   *copse.Session
	driverOn func(*copse.Session) Driver
	chooser  *chooser
	// described has the errors by what the console says of them, since reading a source map takes time.
	described map[string]Error
	leads     []*lead
	result    Result
	lastTold  time.Time
}

// Run plays fresh copies of a launched session's game, each in a browser context of its own.
// A finding is no error. With one, as when ctx ends, the result has what was found until then.
func Run(ctx context.Context, session *copse.Session, driverOn func(*copse.Session) Driver, options Options) (Result, error) {
	if !session.Launched() {
		return Result{}, ErrOwnTab
	}
	options.For, options.Timeout = cmp.Or(options.For, DefaultTime), cmp.Or(options.Timeout, 30*time.Second)
	s := &search{Options: options, origin: session, driverOn: driverOn, chooser: newChooser(), described: map[string]Error{}}
	s.result.Seed = *cmp.Or(options.Seed, session.Seed(), new(rand.IntN(1_000_000)))
	err := s.play(ctx)
	if err == nil {
		err = s.shortenAll(ctx)
	}
	s.result.Screens, s.result.Items = len(s.chooser.visits), []Finding{}
	for _, l := range s.leads {
		s.result.Items = append(s.result.Items, l.Finding)
	}
	return s.result, cmp.Or(context.Cause(ctx), err)
}

func (s *search) tell(format string, args ...any) {
	s.lastTold = time.Now()
	if s.Notice != nil {
		s.Notice(fmt.Sprintf(format, args...))
	}
}

func (s *search) isFull() bool { return s.MaxErrors > 0 && len(s.leads) >= s.MaxErrors }

func seedAfter(seed, n int) int { return (seed + n) % (clock.MaxSeed + 1) }

const (
	progressInterval = 2 * time.Second
	maxActions       = 1000
	// basePatience is how many actions a short game goes on for without coming to anything new.
	basePatience = 40
)

// play starts game after game. Most are short, since their scripts are; every second one is twice as patient, and so on.
func (s *search) play(ctx context.Context) error {
	var deadline time.Time
	for seed, n := s.result.Seed, 1; ; seed, n = seedAfter(seed, 1), n+1 {
		g, err := s.open(ctx, seed)
		if err != nil {
			return err
		}
		if n == 1 {
			s.tell("exploring for %s with --seed %d", s.For, seed)
			deadline = time.Now().Add(s.For)
		}
		s.result.Games++
		err = s.playGame(ctx, g, basePatience*(n&-n), deadline)
		g.close()
		if err == nil {
			err = s.verifyNew(ctx) // so that a search that is cancelled has scripts to show
		}
		if err != nil || s.isFull() || time.Now().After(deadline) {
			return err
		}
	}
}

func (s *search) playGame(ctx context.Context, g *game, patience int, deadline time.Time) error {
	random := rand.New(rand.NewPCG(uint64(g.seed), 0))
	s.chooser.beginGame(random)
	for idle := 0; idle < patience && len(g.turns) < maxActions && !g.isOver && !s.isFull() && time.Now().Before(deadline); idle++ {
		view, err := g.look(ctx)
		if err != nil && len(g.turns) == 0 {
			return err
		}
		if err != nil {
			break // the next game says so, if it is more than this one that is lost
		}
		isNewScreen := s.chooser.arrive(view)
		effect := g.act(ctx, s.chooser.choose(view, func() point { return g.somewhere(ctx, random) }))
		isNewEffect := s.chooser.learn(effect, g.isOver)
		if isNewScreen || isNewEffect {
			idle = 0
		}
		s.result.Actions++
		if time.Since(s.lastTold) >= progressInterval {
			s.tell("%s left: %d action(s) in %d game(s), %d screen(s), %d error(s)",
				max(time.Until(deadline), 0).Round(time.Second), s.result.Actions, s.result.Games, len(s.chooser.visits), len(s.leads))
		}
	}
	return context.Cause(ctx)
}

// A lead is a finding that is being worked on.
type lead struct {
	Finding
	// shortest is the best way to the error so far, which may be newer than the script.
	shortest trail
	// isRun says that shortest has been run as a script.
	isRun bool
}

// note takes an error that the last turn of a trail has met.
func (s *search) note(met Error, way trail) {
	at := slices.IndexFunc(s.leads, func(l *lead) bool { return l.Error.is(met) })
	switch {
	case at < 0 && !s.isFull():
		s.leads = append(s.leads, &lead{Finding: Finding{Error: met, Script: way.script(met), FoundAfter: len(way.turns)}, shortest: way})
		s.tell("found %s", met)
	case at >= 0 && way.isShorterThan(s.leads[at].shortest):
		s.leads[at].shortest, s.leads[at].isRun = way, false
	}
}

func (s *search) noteUncontrolled(sources []string) {
	for _, source := range sources {
		if !slices.Contains(s.result.Uncontrolled, source) {
			s.result.Uncontrolled = append(s.result.Uncontrolled, source)
		}
	}
}
