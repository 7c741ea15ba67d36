// Package ui is the terminal debugger. It is only a client of an attach, which others may share.
//
// Package model holds the state. Here are the panes that draw it, their layout, and the key table.
package ui

import (
	"context"
	"os"
	"sync"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// Run shows the debugger until the user quits or ctx ends. It waits for no operation, and leaves the client open.
func Run(ctx context.Context, client ops.Client) error {
	screen, err := tcell.NewScreen()
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return fault.New(fault.Unsupported, "this terminal cannot show the debugger (%v); check TERM, or use operations such as break_in", err)
	}
	return RunOn(ctx, client, screen)
}

// readyScreen has been initialised already, because tview would drop the error.
type readyScreen struct{ tcell.Screen }

func (readyScreen) Init() error { return nil }

// view is the whole screen. It belongs to the UI goroutine.
type view struct {
	app       *tview.Application
	model     *model.Model
	ctx       context.Context
	screen    tcell.Screen
	keyGroups []keyGroup
	keys      []binding
	// pressed is the key that is being handled.
	pressed string
	root    *tview.Flex
	// body has the keyboard while the prompt is closed, and passes it to the focused pane.
	body   *tview.Box
	hints  *tview.Box
	prompt *prompt

	scene, source, stack, locals, watches, breakpoints, log pane
	focused                                                 pane
	// help is nil unless its page is shown.
	help    *helpPage
	regions []region
	atExit  []func()
	// pageRows is how far a page key moves in the focused pane.
	pageRows int
}

var useTerminalColors = sync.OnceFunc(func() { tview.Styles = tview.Theme{} })

// RunOn is Run on a screen that has been initialised.
func RunOn(ctx context.Context, client ops.Client, screen tcell.Screen) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	useTerminalColors()
	mail := newMailbox()
	v := newView(model.New(ctx, client, mail.post))
	if os.Getenv("NO_COLOR") != "" {
		screen = colorless{screen}
	}
	v.ctx, v.screen = ctx, screen
	defer func() {
		for _, cleanUp := range v.atExit {
			cleanUp()
		}
	}()
	v.app.SetScreen(readyScreen{screen}).EnableMouse(true).SetMouseCapture(v.handleMouse).EnablePaste(true).SetInputCapture(func(event *tcell.EventKey) *tcell.EventKey {
		if event != mail.wakeUp {
			return v.handleKey(event)
		}
		mail.deliver()
		if ctx.Err() != nil {
			v.app.Stop()
		}
		return nil
	})
	ended := make(chan struct{})
	defer close(ended)
	go mail.wake(screen, ended)
	context.AfterFunc(ctx, func() { mail.post(func() {}) })
	v.model.Start()
	return v.app.Run()
}

func newView(m *model.Model) *view {
	v := &view{app: tview.NewApplication(), model: m}
	v.scene = &treePane{name: "Scene", tree: &m.Scene, model: m, placeholder: scenePlaceholder}
	v.locals = &treePane{name: "Locals", tree: &m.Locals, model: m, placeholder: stopPlaceholder}
	v.source, v.stack, v.log = &sourcePane{model: m}, &stackPane{m}, &logPane{log: &m.Log}
	v.watches, v.breakpoints = &treePane{name: "Watch", tree: &m.Watches, model: m, placeholder: watchPlaceholder}, &breakpointsPane{m}
	v.focused, v.keyGroups = v.scene, v.keyTable()
	for _, group := range v.keyGroups {
		v.keys = append(v.keys, group.bindings...)
	}
	v.body, v.hints, v.prompt = drawnBy(v.drawBody), drawnBy(v.drawHints), v.newPrompt()
	v.root = tview.NewFlex().SetDirection(tview.FlexRow).
		AddItem(drawnBy(v.drawStatus), 1, 0, false).
		AddItem(v.body, 0, 1, true).
		AddItem(v.hints, 1, 0, false)
	v.app.SetRoot(v.root, true).SetBeforeDrawFunc(func(tcell.Screen) bool {
		v.regions = nil
		return false
	})
	m.SceneShown, m.SourceShown = func() { v.focused = v.scene }, func() { v.focused = v.source }
	m.RunStateChanged = v.followRunState
	return v
}

// followRunState puts the keyboard where the next thing to do is.
func (v *view) followRunState() {
	if v.model.Pause != nil {
		v.focused = v.source
	} else if v.focused != v.log && v.focused != v.breakpoints && v.focused != v.watches {
		v.focused = v.scene
	}
}
