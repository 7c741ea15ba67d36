package bridge

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"time"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// An inputTarget is a node, or a point of the canvas.
type inputTarget struct {
	Sel   *selector.Selector `json:"sel,omitzero"`
	Point *cdpclient.Point   `json:"point,omitzero"`
}

type inputArgs struct {
	Targets  []inputTarget `json:"targets,omitempty"`
	IsPress  bool          `json:"isPress,omitzero"`
	Force    bool          `json:"force,omitzero"`
	SettleMs *int64        `json:"settleMs,omitzero"`
}

type inputToken struct {
	Token int `json:"token"`
}

type begunInput struct {
	Effect
	inputToken
	Points []cdpclient.Point `json:"points"`
	Finger bool              `json:"finger"`
}

var (
	pageBeginInput   = pagecall.Declare[inputArgs, begunInput]("beginInput")
	pageEndInput     = pagecall.Declare[inputToken, Effect]("endInput")
	pageAbandonInput = pagecall.Declare[pagecall.None, pagecall.None]("abandonInput")
)

// realInput brackets input from the browser with the page's watch for changes.
func (g *Game) realInput(ctx context.Context, args inputArgs, send func(ctx context.Context, at []cdpclient.Point, finger bool) error) (Effect, error) {
	var begun begunInput
	var agent *Agent
	var nodes []selector.Selector
	for _, target := range args.Targets {
		if target.Sel != nil {
			nodes = append(nodes, *target.Sel)
		}
	}
	err := g.onceThere(ctx, nodes, func(found *Agent) (err error) {
		agent = found
		begun, err = pageBeginInput.Await(ctx, agent, args)
		return err
	})
	if err != nil {
		return Effect{}, err
	}
	points, err := g.Tab.ToTab(ctx, agent.Session, agent.FrameID, begun.Points...)
	if err == nil && len(points) > 0 && !begun.Finger {
		err = g.Tab.Approach(ctx, agent.Context, points[0])
	}
	if err == nil {
		err = send(ctx, points, begun.Finger)
	}
	if err != nil {
		pageAbandonInput.Tell(agent)
		return Effect{}, err
	}
	effect, err := pageEndInput.Await(ctx, agent, begun.inputToken)
	effect.Ref = begun.Ref
	return effect, err
}

// Key presses a key, and holds it for the given time. It is held for at least a frame, so that a game that polls sees it.
func (g *Game) Key(ctx context.Context, chord string, hold time.Duration, settle Settle) (Effect, error) {
	key, err := cdpclient.ParseKey(chord)
	if err != nil {
		return Effect{}, err
	}
	return g.realInput(ctx, inputArgs{SettleMs: settleMs(settle)}, func(ctx context.Context, _ []cdpclient.Point, _ bool) error {
		return g.Tab.PressKey(ctx, key, func() { g.rest(ctx, hold) })
	})
}

// rest waits for a time and then for a frame, in which the game sees what is held.
func (g *Game) rest(ctx context.Context, duration time.Duration) {
	_ = g.SleepToFrame(ctx, duration) // what is held is let go in any case
}

// Pace is the timing of a touch.
type Pace struct {
	// Hold is how long it stays where it comes down, and Duration how long a drag then moves. A drag's are a finger's by default.
	Hold, Duration time.Duration
}

func (g *Game) click(hold time.Duration) func(context.Context, []cdpclient.Point, bool) error {
	return func(ctx context.Context, at []cdpclient.Point, finger bool) error {
		return g.Tab.PacedStroke(ctx, finger, at, func(int) { g.rest(ctx, hold) })
	}
}

// Tap clicks a point, in CSS pixels from the top left of the canvas.
func (g *Game) Tap(ctx context.Context, at cdpclient.Point, settle Settle, pace ...Pace) (Effect, error) {
	return g.realInput(ctx, inputArgs{Targets: []inputTarget{{Point: &at}}, SettleMs: settleMs(settle)}, g.click(cmp.Or(pace...).Hold))
}

const (
	dragHold     = 150 * time.Millisecond
	dragDuration = 300 * time.Millisecond
	dragSteps    = 12
)

// Drag swipes between two places, each a node or a point of the canvas written X,Y.
func (g *Game) Drag(ctx context.Context, from, to string, settle Settle, pace ...Pace) (Effect, error) {
	hold, duration := cmp.Or(cmp.Or(pace...).Hold, dragHold), cmp.Or(cmp.Or(pace...).Duration, dragDuration)
	var targets []inputTarget
	for _, place := range []string{from, to} {
		target, err := parsePlace(place)
		if err != nil {
			return Effect{}, err
		}
		targets = append(targets, target)
	}
	return g.realInput(ctx, inputArgs{Targets: targets, SettleMs: settleMs(settle)}, func(ctx context.Context, ends []cdpclient.Point, finger bool) error {
		var path []cdpclient.Point
		for step := range dragSteps + 1 {
			along := float64(step) / dragSteps
			path = append(path, cdpclient.Point{X: ends[0].X + along*(ends[1].X-ends[0].X), Y: ends[0].Y + along*(ends[1].Y-ends[0].Y)})
		}
		var moved func() time.Duration
		return g.Tab.PacedStroke(ctx, finger, path, func(step int) {
			switch step {
			case 0:
				g.rest(ctx, hold)
				moved = g.stopwatch(ctx)
			case dragSteps:
				g.rest(ctx, duration-moved())
			default:
				_ = g.Sleep(ctx, duration*time.Duration(step)/dragSteps-moved()) // the next move reports the end of ctx
			}
		})
	})
}

func parsePlace(place string) (inputTarget, error) {
	match := regexp.MustCompile(`^(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)$`).FindStringSubmatch(place)
	if match == nil {
		sel, err := ParseNode(place)
		return inputTarget{Sel: &sel}, err
	}
	x, _ := strconv.ParseFloat(match[1], 64) // the pattern admits numbers only
	y, _ := strconv.ParseFloat(match[2], 64)
	return inputTarget{Point: &cdpclient.Point{X: x, Y: y}}, nil
}
