// Package model is what the terminal UI knows of a game, with no widgets in it.
//
// All of it belongs to the UI goroutine. The client is called on other
// goroutines, which touch no state and post their results back.
package model

import (
	"context"
	"fmt"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/saved"
)

// Model is the state of one attach.
type Model struct {
	// Status is nil while there is no connection, and Failure then says why, unless one is being made.
	Status  *copse.Status
	Failure *fault.Error
	// Tabs are offered while there is no connection, and Awaited is the page that is connected to if it comes back.
	Tabs    Choices
	Awaited *saved.Game
	// Pause is nil while the game runs.
	Pause            *debugger.Pause
	Breakpoints      Breakpoints
	BreakpointCursor Cursor
	// Outlined is the node whose box is drawn over the page.
	Outlined string
	// unreadBefore is when events began to arrive. It is zero once the log from before then has been asked for.
	unreadBefore time.Time

	Scene   Tree
	Source  Source
	Stack   Stack
	Locals  Tree
	Watches Tree
	Log     Log

	// RunStateChanged is told when the game stops or runs on, but not of each step.
	RunStateChanged func()
	// SceneShown and SourceShown are told when the user is taken to a place there.
	SceneShown, SourceShown func()

	*link
	commands commandQueue
	// runEvents counts changes of the run state, so that a late answer can tell that it is out of date.
	runEvents      int
	statusRead     refresher
	breakpointRead refresher
	tabsRead       refresher
	localsShownAt  *debugger.Pause
	// connection counts connections, likewise.
	connection                         int
	wasLost, wasLaunched, isDebuggerOn bool
	// breakpointsChanged says that the next list that is read is to be remembered.
	breakpointsChanged bool
	memory             memory
	watched            []string
	reach              reachability
	cancelPick         context.CancelFunc
}

// New makes a model that lives until ctx ends. post must not block, and must run its function on the UI goroutine.
func New(ctx context.Context, client ops.Client, post func(func())) *Model {
	l := &link{ctx, ops.Queries{Client: client}, client, post}
	m := &Model{link: l, RunStateChanged: func() {}, SceneShown: func() {}, SourceShown: func() {}}
	m.Scene.link, m.Locals.link, m.Source.link, m.commands.link = l, l, l, l
	m.Watches.link, m.Scene.load = l, sceneReader{link: l}.load
	m.Scene.reshaped = m.DoubtReach
	return m
}

// link is the way from the UI goroutine to the client and back.
type link struct {
	ctx context.Context
	// client is for what the panes ask, and recorded for what the user does.
	client, recorded ops.Client
	post             func(func())
}

// background runs work off the UI goroutine, and then on it.
func background[T any](l *link, work func() (T, error), then func(T, error)) {
	go func() {
		result, err := work()
		l.post(func() { then(result, err) })
	}()
}

func request[T any](l *link, op string, args ops.Args, then func(T, error)) {
	background(l, func() (T, error) { return ops.Do[T](l.ctx, l.client, op, args) }, then)
}

func (l *link) after(delay time.Duration, then func()) *time.Timer {
	return time.AfterFunc(delay, func() { l.post(then) })
}

// A refresher keeps one read under way at a time. Asking during a read repeats it afterwards.
type refresher struct{ busy, again bool }

func (r *refresher) run(read func(done func())) {
	if r.busy {
		r.again = true
		return
	}
	r.busy = true
	read(func() {
		again := r.again
		*r = (refresher{})
		if again {
			r.run(read)
		}
	})
}

// Cursor is a place in a list, with the part of the list that is in view.
type Cursor struct{ At, Top int }

// Move moves within a list of this length.
func (c *Cursor) Move(by, length int) { c.At = max(min(c.At+by, length-1), 0) }

// Reveal scrolls as little as it takes to show the cursor and margin rows on each side of it.
func (c *Cursor) Reveal(height, length, margin int) {
	margin = max(min(margin, (height-1)/2), 0)
	c.Top = max(min(c.Top, c.At-margin), c.At+margin-height+1)
	c.Top = max(min(c.Top, length-height), 0)
}

// Counted is a number with its noun.
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
