package dap

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// runState is whether the game is stopped, as the editor knows it.
type runState struct {
	mu sync.Mutex
	// stop is nil while the game runs.
	stop *stop
	// announces is set once the editor is configured, and so ready to hear of stops.
	announces    bool
	hasAnnounced bool
	// motions are the requests that wait for the game to stop or to run.
	motions []motion
	// lastID numbers frames and variables. None is used twice, so one of an earlier stop names nothing.
	lastID int
}

type motion struct {
	request *request
	body    any
}

// stop is a pause with the numbers that the editor knows its parts by.
type stop struct {
	*debugger.Pause
	firstFrameID int
	// values maps a variablesReference to its *value.
	values sync.Map
}

var errRunning = fault.New(fault.NotPaused, "the game is running")

func (s *session) stopped() (*stop, error) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	if s.run.stop == nil {
		return nil, errRunning
	}
	return s.run.stop, nil
}

func (s *session) newID() int {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.lastID++
	return s.run.lastID
}

// showRunState tells the editor of a pause or, given nil, that the game runs.
func (s *session) showRunState(pause *debugger.Pause) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	was := s.run.stop
	if was == nil && pause == nil || was != nil && pause != nil && was.Seq == pause.Seq {
		return
	}
	// The protocol wants the answer to a step before the stop that it leads to.
	wasAskedFor := len(s.run.motions) > 0
	for _, m := range s.run.motions {
		s.answer(m.request, m.body, nil)
	}
	s.run.motions, s.run.stop = nil, nil
	if pause != nil {
		s.run.stop = &stop{Pause: pause, firstFrameID: s.run.lastID + 1}
		s.run.lastID += len(pause.Frames)
		s.announceStop()
	} else if s.run.announces && !wasAskedFor {
		s.event("continued", dap.ContinuedEventBody{ThreadId: gameThread, AllThreadsContinued: true})
	}
}

func (s *session) startAnnouncing() {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.announces = true
	s.announceStop()
}

var (
	reasonsByKind  = map[debugger.Kind]string{debugger.KindCall: "function breakpoint", debugger.KindPress: "function breakpoint"}
	reasonsByPause = map[string]string{"change": "data breakpoint", "frame": "step", "debugger": "breakpoint", "other": "pause"}
)

// announceStop needs run.mu to be held.
func (s *session) announceStop() {
	stop := s.run.stop
	if stop == nil || !s.run.announces {
		return
	}
	body := dap.StoppedEventBody{
		Reason: cmp.Or(reasonsByPause[stop.Reason], stop.Reason), ThreadId: gameThread, AllThreadsStopped: true,
		Text: plain.Line(strings.Join(ops.PauseNotes(stop.Pause), "; ")),
	}
	if stop.Time != nil {
		body.Description = "Paused in " + ops.TimeText(stop.Time)
	}
	for _, b := range s.breakpoints.among(stop.Breakpoints) {
		body.HitBreakpointIds = append(body.HitBreakpointIds, b.id)
		if body.Reason == "breakpoint" {
			body.Reason = cmp.Or(reasonsByKind[b.spec.Kind], body.Reason)
		}
	}
	if s.missesFirstStop && !s.run.hasAnnounced {
		s.event("stopped", body)
	}
	s.run.hasAnnounced = true
	s.event("stopped", body)
	// Editors show the text for exceptions only.
	if body.Text != "" && (stop.Change != nil || stop.ConditionError != "") {
		s.print("console", body.Text)
	}
}

// move runs an operation that stops a running game, or lets a stopped one run. The request is
// answered as soon as that has happened. moved is false if the game was in the other state already.
func (s *session) move(ctx context.Context, m motion, op string, args ops.Args) (moved bool, err error) {
	s.run.mu.Lock()
	moved = (s.run.stop == nil) == (op == "pause")
	if moved {
		s.run.motions = append(s.run.motions, m)
	}
	s.run.mu.Unlock()
	if !moved {
		return false, nil
	}
	err = s.invoke(ctx, op, args)
	if err == nil {
		select {
		case <-m.request.answered:
		case <-ctx.Done():
			err = ctx.Err()
		case <-s.life.Done():
			err = context.Cause(s.life)
		}
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.motions = slices.DeleteFunc(s.run.motions, func(other motion) bool { return other.request == m.request })
	return true, err
}

func (s *session) pause(ctx context.Context, r *request) (any, error) {
	moved, err := s.move(ctx, motion{request: r}, "pause", nil)
	if !moved {
		s.answer(r, nil, nil)
		s.run.mu.Lock()
		defer s.run.mu.Unlock()
		s.announceStop()
	}
	return nil, err
}

func (s *session) resume(ctx context.Context, r *request) (any, error) {
	body := dap.ContinueResponseBody{AllThreadsContinued: true}
	_, err := s.move(ctx, motion{r, body}, "debug_step", ops.Args{"kind": "resume"})
	return body, err
}

func (s *session) moveFromStop(ctx context.Context, r *request, op string, args ops.Args) error {
	moved, err := s.move(ctx, motion{request: r}, op, args)
	if !moved {
		return errRunning
	}
	return err
}

func step(kind string) handler {
	return onGame(func(s *session, ctx context.Context, r *request) (any, error) {
		return nil, s.moveFromStop(ctx, r, "debug_step", ops.Args{"kind": kind})
	})
}

func (s *session) restartFrame(ctx context.Context, r *request) (any, error) {
	var args dap.RestartFrameArguments
	if err := r.decode(&args); err != nil {
		return nil, err
	}
	_, frame, err := s.frame(args.FrameId)
	if err != nil {
		return nil, err
	}
	return nil, s.moveFromStop(ctx, r, "restart_frame", ops.Args{"frame": frame})
}
