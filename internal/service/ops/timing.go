package ops

import (
	"context"
	"reflect"
	"strconv"
	"strings"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
)

func init() { declarations = append(declarations, timingOps) }

type advanceArgs struct {
	By spanText `json:"by,omitempty" arg:"[N|TIME]" help:"a number of frames, or a time such as 500ms or 2s (default: one frame)"`
	To *int     `json:"to,omitzero" help:"run until this frame instead, unless the game is past it; needs --seed"`
}

// spanText is a number of frames, which may come as a number, or a time.
type spanText string

var spanType = reflect.TypeFor[spanText]()

// UnmarshalJSON implements json.Unmarshaler.
func (s *spanText) UnmarshalJSON(data []byte) error {
	*s = spanText(strings.Trim(string(data), `"`))
	return nil
}

func (in advanceArgs) span() (bridge.Span, error) {
	if in.By == "" {
		return bridge.Span{Frames: 1}, nil
	}
	if frames, err := strconv.Atoi(string(in.By)); err == nil && frames >= 0 {
		return bridge.Span{Frames: frames}, nil
	}
	if d, err := time.ParseDuration(string(in.By)); err == nil && d >= 0 {
		return bridge.Span{Time: d}, nil
	}
	return bridge.Span{}, fault.New(fault.Usage, "%q is neither a number of frames, such as 60, nor a time, such as 500ms or 2s", in.By)
}

func (in advanceArgs) check() error {
	if in.To != nil && (in.By != "" || *in.To < 0) {
		return fault.New(fault.Usage, "--to is a frame's number, from 0, and takes the place of N or TIME")
	}
	_, err := in.span()
	return err
}

func advance(s *copse.Session, ctx context.Context, in advanceArgs) (copse.Outcome, error) {
	span, _ := in.span() // check has read it
	if in.To != nil {
		now := s.Game.Time(ctx)
		if now == nil {
			return copse.Outcome{}, fault.New(fault.Usage, "--to needs a game that was launched with --seed, since no other has numbered frames")
		}
		span = bridge.Span{Frames: max(*in.To-now.Frame, 0)}
	}
	return s.Advance(ctx, span)
}

type holdArgs struct {
	Sel    string   `json:"sel,omitempty" arg:"[SEL]" complete:"member" help:"a method at whose next call the hold begins; the default is now"`
	At     string   `json:"at,omitempty" enum:"before,after" help:"whether it begins as the method starts or returns (default after)"`
	HoldMs Duration `json:"holdMs,omitzero" help:"release by itself after this long"`
}

func timingOps() []*Op {
	return []*Op{
		define(Op{Name: "advance", Group: Driving, Summary: "Run the game for some frames or some game time, and report what changed", Example: "2s", Needs: NeedsRunning},
			advance, (*text).outcome),
		define(Op{Name: "hold", Group: Driving, Summary: "Stop the game's frames, now or once a method has been called", Example: "Canvas/Mgr:Shop.buy"},
			func(s *copse.Session, ctx context.Context, in holdArgs) (bridge.HoldStatus, error) {
				return s.Hold(ctx, bridge.HoldOptions{Sel: in.Sel, Before: in.At == "before", For: in.HoldMs.Std()})
			}, (*text).holdStatus),
		define(Op{Name: "release", Group: Driving, Summary: "End a hold"}, noInput((*copse.Session).Release),
			func(w *text, out bridge.Released) {
				w.when(out.WasHeld, "released after %d ms", out.HeldMs)
				w.when(!out.WasHeld, "the game was not held")
			}),
		define(Op{Name: "hold_status", Group: Driving, Summary: "Say whether the game is held, or a hold waits for its method", ReadOnly: true},
			noInput((*copse.Session).HoldStatus), (*text).holdStatus),
	}
}

// whileOnPage lets a seeded game's time pass for an operation on the page around it, which waits for that page in real time.
func whileOnPage(s *copse.Session, op *Op) (end func()) {
	if s.Game.Clock == nil || op.Name != "browser_act" && op.Name != "browser_verify" {
		return func() {}
	}
	s.Game.Clock.Report("the time that passed during " + op.Name)
	endPace, endRun := s.KeepPace(), s.Game.RunMeanwhile(s.Tab.Life(), false) // a script has taken the pace over
	return func() {
		endRun()
		endPace()
	}
}

func (w *text) holdStatus(status bridge.HoldStatus) {
	switch {
	case status.Held:
		w.line("held; advance moves the game on, and release lets it go")
	case status.Armed:
		w.line("the game will be held %s the next call of %s", status.At, status.Sel)
	default:
		w.line("not held")
	}
}

// TimeText says where a seeded game is in its time.
func TimeText(at *bridge.Time) string {
	return "frame " + strconv.Itoa(at.Frame) + ", " + (time.Duration(at.GameTime) * time.Millisecond).String() + " of game time"
}

func (w *text) timing(timing copse.Timing) {
	if timing.Time != nil {
		w.line("%s", TimeText(timing.Time))
	}
	w.uncontrolled(timing.Uncontrolled)
}

func (w *text) uncontrolled(sources []string) {
	w.when(len(sources) > 0, "another run may differ, since the seed does not control %s", strings.Join(sources, "; "))
}
