package copse

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/notify"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/dom"
)

// Session is one attach to one tab. It is safe for concurrent use.
//
// Press, Call, Set and Eval report the errors that the game logged, and return at once when they hit a breakpoint.
type Session struct {
	// Game is the scene, without the debugger's part in an operation.
	Game     *bridge.Game
	Tab      *cdpclient.Tab
	Browser  *cdpclient.Browser
	Debugger *debugger.Debugger
	// Page is the DOM around the canvas.
	Page *Page

	*sessionState
}

// sessionState is behind a pointer so that a front end can copy a Session, and give the copy a Game of its own.
type sessionState struct {
	connection *connection
	// shared is set where closing this session must leave the browser to another.
	shared    atomic.Bool
	unopened  atomic.Pointer[string]
	opening   notify.Lock
	events    notify.Listeners[Event]
	closing   sync.Once
	network   *cdpclient.Network
	overtaken overtakenActions
	pacer     pacer
	earlier   struct {
		once     sync.Once
		requests []cdpclient.Request
	}
}

// Event is news from a session. Besides the debugger's, its Type may be
// console, notice (what an operation waits for) or closed.
type Event struct {
	debugger.Event
	// Level is that of a console message.
	Level string `json:"level,omitempty"`
}

func newSession(c *connection, tab *cdpclient.Tab) *Session {
	state := &sessionState{connection: c, opening: notify.NewLock(), network: tab.RecordNetwork()}
	s := &Session{Game: bridge.New(tab, c.options.Engine), Tab: tab, Browser: c.browser, sessionState: state}
	s.Debugger = debugger.New(s.Game)
	s.Game.Modules = s.Debugger.Modules()
	s.Page = dom.New(tab, s.network, c.secrets)
	s.Page.IsStopped = s.IsStopped
	s.Game.Progress = func(text string) { s.events.Emit(Event{Event: debugger.Event{Type: "notice", Text: text}}) }
	s.Debugger.Events.Add(func(event debugger.Event) { s.events.Emit(Event{Event: event}) })
	tab.Console.Listeners.Add(func(entry cdpclient.ConsoleEntry) {
		s.events.Emit(Event{debugger.Event{Type: "console", Text: redact.URLs(entry.Text)}, entry.Level})
	})
	context.AfterFunc(tab.Life(), func() {
		s.events.Emit(Event{Event: debugger.Event{Type: "closed", Text: context.Cause(tab.Life()).Error()}})
	})
	return s
}

// notice says what an operation waits for, to the client that runs it.
func (s *Session) notice(text string) { s.Game.Progress(text) }

// On calls listen for each event until remove is called. listen must not block or call the session.
func (s *Session) On(listen func(Event)) (remove func()) { return s.events.Add(listen) }

// Start opens the game's page, if Options.Deferred has kept it from opening so far.
func (s *Session) Start(ctx context.Context) error {
	if err := s.opening.Acquire(ctx); err != nil {
		return fault.From(err)
	}
	defer s.opening.Release()
	address := s.unopened.Swap(nil)
	if address == nil || *address == "about:blank" {
		return nil
	}
	s.Game.ExpectBoot()
	return s.Tab.Navigate(ctx, *address)
}

// Secrets are what has been typed into password fields. The command line, scripts and MCP mask
// them in everything that they show; the session's own methods return values as they are.
func (s *Session) Secrets() *redact.Secrets { return s.connection.secrets }

// IsStopped reports whether the debugger holds the game.
func (s *Session) IsStopped() bool { return s.Debugger.Current() != nil }

// Launched reports whether the tab is one that the session opened, and so holds nothing of the user's.
func (s *Session) Launched() bool { return s.connection.options.Launches() }

// Status says what a session is attached to.
type Status struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	bridge.State
	Seed *int `json:"seed,omitzero"`
	Timing
	Launched    bool            `json:"launched,omitzero"`
	Breakpoints int             `json:"breakpoints"`
	Paused      *debugger.Pause `json:"paused,omitzero"`
	// Problem says why the page did not answer.
	Problem string `json:"problem,omitempty"`
}

// Status waits for nothing: a game that is still loading has no scene in it.
func (s *Session) Status(ctx context.Context) (Status, error) {
	info, err := s.Tab.Info(ctx)
	if err != nil {
		return Status{}, err
	}
	info = info.Masked()
	status := Status{URL: info.URL, Title: info.Title, Launched: s.Launched(), Breakpoints: len(s.Debugger.List()), Paused: s.Debugger.Current()}
	guarded, release := s.Tab.Guard(ctx)
	defer release()
	quick, cancel := context.WithTimeout(guarded, cdpclient.ProbeTimeout)
	defer cancel()
	_, status.State, _, err = s.Game.Locate(quick)
	if err != nil {
		status.Problem = fault.From(err).Message
	}
	status.Seed, status.Timing = s.Seed(), s.Timing(quick)
	return status, nil
}

// Tabs lists the browser's tabs.
func (s *Session) Tabs(ctx context.Context) ([]cdpclient.TabInfo, error) {
	return surveyTabs(ctx, s.Browser, s.connection.options.Engine)
}

// leaveTimeout keeps a page that does not answer from holding up an exit. The lease then does the same job.
const leaveTimeout = 500 * time.Millisecond

// Close takes out what the session planted, resumes the game and detaches.
// It closes the browser only if Connect launched it.
func (s *Session) Close() {
	s.closing.Do(func() {
		if s.shared.Load() || !s.Browser.Launched() {
			if s.Game.IsLeased() {
				ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
				defer cancel()
				s.Game.Leave(ctx)
			}
			s.Debugger.Leave(leaveTimeout)
		}
		s.Tab.Detach()
		if !s.shared.Load() {
			s.connection.close()
		}
	})
}
