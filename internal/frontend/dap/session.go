package dap

import (
	"context"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// session is an editor's time on one attach, from launch or attach to disconnect.
type session struct {
	*sender
	editor
	client ops.Client
	turns  *turns
	// life ends when the game is gone, or the editor leaves.
	life context.Context
	end  context.CancelCauseFunc
	// isBlank is set while a launched page waits for the editor's breakpoints. Only jobs that take turns use it.
	isBlank bool

	files       files
	breakpoints breakpoints
	run         runState
}

// start handles launch and attach.
func (a *adapter) start(ctx context.Context, r *request) (any, error) {
	e := a.editor.Load()
	switch {
	case e == nil:
		return nil, fault.New(fault.Usage, "send initialize before %s", r.Command)
	case a.session.Load() != nil:
		return nil, fault.New(fault.Usage, "this adapter has had its game; start another for a second one")
	}
	config, err := readConfiguration(r)
	if err != nil {
		return nil, err
	}
	client, launches, err := a.open(config.Target)
	if err != nil {
		return nil, err
	}
	s := &session{sender: &a.sender, editor: *e, client: client, turns: &a.turns, isBlank: launches, files: files{root: config.root}}
	s.life, s.end = context.WithCancelCause(context.Background())
	if r.Command == "launch" && !launches {
		err = fault.New(fault.Usage, "launch needs a url, which may be a folder with a web build, or demo; use attach for a game that is running")
	} else {
		err = s.connect(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	a.session.Store(s)
	a.answer(r, nil, nil)
	a.event("initialized", nil)
	return nil, nil
}

// connect reaches the game, and starts to follow it.
func (s *session) connect(ctx context.Context) error {
	if err := s.attachDebugger(ctx); err != nil {
		return err
	}
	// The events of connecting are left out, and a stop from before the subscription has none.
	events := s.client.Subscribe(s.life)
	stop, err := ops.Do[copse.Stop](ctx, s.client, ops.AttachDebugger, nil)
	if err != nil {
		return err
	}
	s.showRunState(stop.Paused)
	go s.follow(events)
	return nil
}

// attachDebugger passes on what it waits for, such as Chrome's permission.
func (s *session) attachDebugger(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	events := s.client.Subscribe(ctx)
	go func() {
		for event := range events {
			if event.Type == "notice" {
				s.print("console", event.Text)
			}
		}
	}()
	return s.invoke(ctx, ops.AttachDebugger, nil)
}

// invoke runs an operation whose result does not matter.
func (s *session) invoke(ctx context.Context, op string, args ops.Args) error {
	_, err := ops.Do[struct{}](ctx, s.client, op, args)
	return err
}

func (s *session) configurationDone(_ context.Context, r *request) (any, error) {
	s.answer(r, nil, nil)
	s.startAnnouncing()
	if s.isBlank {
		s.isBlank = false
		go func() {
			if err := s.invoke(s.life, "connect", nil); err != nil {
				s.terminate(err)
			}
		}()
	}
	return nil, nil
}

// follow passes the attach's events on to the editor.
func (s *session) follow(events <-chan ops.Event) {
	for event := range events {
		switch event.Type {
		case "paused", "resumed":
			s.showRunState(event.Paused)
		case "breakpoints":
			s.refreshBreakpointsLater()
		case "connected":
			s.showRunState(nil)
			s.turns.add(s.moveBreakpoints)
		case "closed":
			s.terminate(fault.New(fault.NoTab, "%s", event.Text))
		case "console":
			s.print(categoryOf(event.Level), event.Text)
		case "log", "trace":
			s.print("stdout", event.Text)
		case "notice":
			s.print("console", event.Text)
		}
	}
}

func categoryOf(level string) string {
	if level == "error" || level == "warn" || level == "pageerror" {
		return "stderr"
	}
	return "stdout"
}

// terminate tells the editor that the game is gone.
func (s *session) terminate(why error) {
	if s.life.Err() == nil {
		s.end(why)
		s.print("important", failureText(why))
		s.event("terminated", nil)
	}
}

// quit handles terminate, which Helix sends in place of disconnect. It leaves the user's tab open likewise.
func (s *session) quit(_ context.Context, r *request) (any, error) {
	s.close()
	s.answer(r, nil, nil)
	s.event("terminated", nil)
	return nil, nil
}

// leave ends the session, if there is one. It takes a turn, since one may be starting.
func (a *adapter) leave() {
	if s := a.session.Load(); s != nil {
		s.end(context.Canceled)
	}
	<-a.turns.add(func() {
		if s := a.session.Load(); s != nil {
			s.close()
		}
	})
}

// close takes out the editor's breakpoints and resumes the game, unless another front end stays.
func (s *session) close() {
	s.end(context.Canceled)
	s.client.Close()
}
