package ui

import (
	"math"
	"slices"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// A keyGroup is a heading of the help page.
type keyGroup struct {
	name     string
	bindings []binding
}

// keyTable is in the order of the hint line, which shows as many as fit.
func (v *view) keyTable() []keyGroup {
	return []keyGroup{
		{"Running", v.runKeys()}, {"Breakpoints", v.breakpointKeys()}, {"Scene", v.sceneKeys()},
		{"Source and values", v.readingKeys()}, {"Moving", v.movingKeys()}, {"Anywhere", v.generalKeys()},
	}
}

func (v *view) isConnected() bool { return v.model.Status != nil }
func (v *view) isStopped() bool   { return v.model.Pause != nil }
func (v *view) isRunning() bool   { return v.isConnected() && !v.isStopped() }
func (v *view) inSource() bool    { return v.focused == v.source && v.model.Source.File != "" }
func (v *view) inScene() bool     { return v.focused == v.scene && v.branch() != nil }
func (v *view) inList() bool      { return v.focused == v.breakpoints && len(v.model.Breakpoints) > 0 }
func (v *view) inWatches() bool   { return v.focused == v.watches && v.branch() != nil }

func (v *view) in(p pane) func() bool { return func() bool { return v.focused == p } }

func (v *view) on(kinds ...model.Kind) func() bool {
	return func() bool { return v.inScene() && slices.Contains(kinds, v.branch().Kind) }
}

func (v *view) onButton() bool {
	return v.inScene() && (v.branch().IsButton || v.branch().Kind == model.Handler)
}

func (v *view) runKeys() []binding {
	m := v.model
	step := func(kind string) func() { return func() { m.Step(kind) } }
	failed := func() bool { return m.Failure != nil }
	return []binding{
		{keys: "esc P", hint: "stop picking", when: m.IsPicking, run: m.CancelPick},
		{keys: "enter", hint: "debug this tab", when: func() bool { return failed() && len(m.Tabs.Items) > 0 }, run: m.Tabs.Take},
		{keys: "n f10", hint: "next", help: "step over", when: v.isStopped, run: step("over")},
		{keys: "s f11", hint: "into", help: "step into", when: v.isStopped, run: step("into")},
		{keys: "o shift-f11", hint: "out", help: "step out", when: v.isStopped, run: step("out")},
		{keys: "c f5", hint: "continue", help: "let the game run on", when: v.isStopped, run: step("resume")},
		{keys: "u", help: "run until the source's cursor", when: v.inSource, run: m.RunToCursor},
		{keys: ".", help: "run the game for one frame", when: v.isConnected, run: step("frame")},
		{keys: "i f6", hint: "interrupt", help: "stop the game now, even in an endless loop", when: v.isRunning, run: m.Interrupt, isHintedLast: true},
		{keys: "r", hint: "retry", help: "with no connection: try again", when: failed, run: m.Reconnect},
		{keys: "d", hint: "demo", help: "with no connection: open the demo game", when: failed, run: m.OpenDemo},
	}
}

func (v *view) breakpointKeys() []binding {
	m := v.model
	hasLocation := func() bool { return v.location() != nil }
	isSet := func() bool { return hasLocation() && len(v.location().Among(m.Breakpoints)) > 0 }
	toggle := func() { m.ToggleBreakpoint(v.location()) }
	trace := func() {
		location := v.location()
		location.Spec.Kind = debugger.KindTrace
		m.ToggleBreakpoint(location)
	}
	return []binding{
		{keys: "space", hint: "on/off", help: "list: switch a breakpoint off or on", when: v.inList, run: m.SwitchBreakpoint},
		{keys: "e", hint: "condition", when: v.inList, run: v.askCondition},
		{keys: "d delete b f9", hint: "remove", when: v.inList, run: m.RemoveBreakpoint},
		{keys: "enter", hint: "show", when: v.inList, run: func() { m.ShowPlace(m.SelectedBreakpoint().Place) }},
		{keys: "b f9", hint: "unbreak", when: isSet, run: toggle},
		{keys: "b f9", hint: "break on change", when: v.on(model.Field), run: toggle},
		{keys: "b f9", hint: "break on press", when: v.onButton, run: toggle},
		{keys: "b f9", when: v.on(model.Node), run: toggle},
		{keys: "b f9", hint: "break", help: "break at a line, method, change or press; again removes", when: hasLocation, run: toggle},
		{keys: "b f9", when: v.inScene, run: func() {
			m.Log.Add(model.Notice, "choose a method, a field or a button to break on; enter opens a component")
		}},
		{keys: "enter", when: v.on(model.Method), run: toggle},
		{keys: "B", hint: "break if", help: "break there on a condition, or edit it", when: func() bool { return hasLocation() && !v.inList() }, run: v.askCondition, isHintedLast: true},
		{keys: "B", when: v.inList, run: v.askCondition},
		{keys: "L", hint: "log point", help: "log a message there without stopping", when: hasLocation, run: v.askLogMessage, isHintedLast: true},
		{keys: "H", help: "break there from the Nth hit on", when: hasLocation, run: v.askHitCount},
		{keys: "t", hint: "trace", help: "trace a method's calls in the log", when: v.on(model.Method), run: trace},
		{keys: "X", help: "break on throws: uncaught, all, none", when: v.isConnected, run: m.CycleExceptions},
	}
}

func (v *view) sceneKeys() []binding {
	m := v.model
	return []binding{
		{keys: "p", hint: "press", when: func() bool { return v.isRunning() && v.onButton() }, run: m.Press},
		{keys: "p", help: "press the chosen button", when: v.isConnected, run: m.Press},
		{keys: "e", hint: "edit", when: v.on(model.Field), run: v.editField},
		{keys: "enter", when: func() bool { return v.on(model.Field)() && !v.branch().CanOpen }, run: v.editField},
		{keys: "enter", hint: "source", when: v.on(model.Handler), run: func() { m.ShowPlace(v.branch().Place) }},
		{keys: "v", hint: "outline", help: "outline the node in the browser; again removes", when: v.inScene, run: m.ToggleOutline, isHintedLast: true},
		{keys: "P", hint: "pick", help: "pick a node by clicking it in the game", when: v.isRunning, run: m.Pick, isHintedLast: true},
	}
}

func (v *view) readingKeys() []binding {
	m := v.model
	onVariable := func() bool { return v.focused == v.locals && v.branch() != nil && v.branch().Expression() != "" }
	return []binding{
		{keys: "/", hint: "filter", when: v.in(v.log), run: v.askLogFilter},
		{keys: "/", hint: "search", when: v.inSource, run: v.find("Search:", "text in this file", m.FindInSource), isHintedLast: true},
		{keys: "/", hint: "find", help: "find in the scene, search the source, filter the log", when: func() bool { return v.isConnected() && !v.inSource() },
			run: v.find("Find:", "a node, component or method", m.FindInScene), isHintedLast: true},
		{keys: "f ctrl-p", hint: "file", help: "open a file by a few letters of its name", when: v.isConnected, run: v.find("File:", "a few letters", m.FindFile), isHintedLast: true},
		{keys: "e", hint: "edit", help: "edit a field, variable, watch or condition; source: $EDITOR", when: onVariable, run: v.editVariable},
		{keys: "e", hint: "edit", when: v.inWatches, run: func() { v.askWatch(m.SelectedWatch(), m.SelectedWatch()) }},
		{keys: "e", hint: "editor", when: v.inSource, run: v.openEditor, isHintedLast: true},
		{keys: "w", hint: "watch", help: "watch an expression or a selector", when: v.isConnected, run: v.askNewWatch, isHintedLast: true},
		{keys: "d delete", hint: "remove", help: "remove a watch or a breakpoint; clear the log", when: v.inWatches, run: func() { m.Watch(m.SelectedWatch(), "") }},
		{keys: "d delete", hint: "clear", when: v.in(v.log), run: m.Log.Clear},
		{keys: "=", hint: "evaluate", help: "evaluate, in the chosen frame if stopped", when: v.isConnected, run: v.askExpression, isHintedLast: true},
		{keys: "y", hint: "copy", help: "copy the selector, expression or file:line", when: func() bool { return v.copyable() != "" }, run: v.copyToClipboard, isHintedLast: true},
	}
}

func (v *view) movingKeys() []binding {
	canOpen := func() bool { return v.branch() != nil && (v.branch().CanOpen || v.branch().Kind == model.More) }
	inTree := func() bool { return v.branch() != nil }
	move := func(rows int) func() { return func() { v.move(rows) } }
	sideways := func(columns int) func() { return func() { v.source.(*sourcePane).scrollSideways(columns) } }
	return []binding{
		{keys: "enter space", hint: "open", help: "open a branch, engine frames or a handler's source", when: canOpen, run: func() { v.tree().Toggle() }},
		{keys: "enter space right l", hint: "unfold", when: v.in(v.stack), run: v.model.ChooseFrame},
		{keys: "tab", hint: "pane", help: "next pane", when: v.isConnected, run: func() { v.focusNext(1) }},
		{keys: "shift-tab", help: "previous pane", run: func() { v.focusNext(-1) }},
		{keys: "1 2 3 4 5 6 7", help: "the pane with that number", run: v.focusNumbered},
		{keys: "up k", help: "move up; in the stack, show that frame", run: move(-1)},
		{keys: "down j", help: "move down", run: move(1)},
		{keys: "right l", help: "open a branch; scroll the source right", when: inTree, run: func() { v.tree().Open() }},
		{keys: "left h", help: "close a branch; scroll the source left", when: inTree, run: func() { v.tree().Close() }},
		{keys: "right l", when: v.inSource, run: sideways(8)},
		{keys: "left h", when: v.inSource, run: sideways(-8)},
		{keys: "pgup", run: func() { v.move(-v.pageRows) }},
		{keys: "pgdn", run: func() { v.move(v.pageRows) }},
		{keys: "home g", help: "go to the top (pgup: by a page)", run: move(-math.MaxInt32 / 2)},
		{keys: "end G", help: "go to the end (pgdn: by a page)", run: move(math.MaxInt32 / 2)},
	}
}

func (v *view) generalKeys() []binding {
	return []binding{
		{keys: "T", help: "debug another tab", when: v.isConnected, run: v.find("Tab:", "a title or address", v.model.FindTab)},
		{keys: ":", hint: "prompt", help: "run any operation; tab completes", run: v.askOperation, isPinned: true},
		{keys: "?", hint: "keys", help: "list the keys", run: func() { v.help = &helpPage{} }, isPinned: true},
		{keys: "q ctrl-c", hint: "quit", help: "quit, and let the game run on", run: v.app.Stop, isPinned: true},
	}
}
