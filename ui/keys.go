package ui

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// A binding is a row of the key table, from which dispatch, the hint line and the help page are all made.
type binding struct {
	// keys are separated by spaces, and named as keyName does. The hint line shows the first.
	keys string
	// hint is its word on the hint line, and help its line on the help page. Either may be empty.
	hint, help string
	// when says whether it applies now; nil is always. Of several for one key, the first that applies is taken.
	when func() bool
	run  func()
	// isPinned keeps its hint in view however narrow the screen.
	isPinned bool
	// isHintedLast leaves the room to the others first.
	isHintedLast bool
}

func (b binding) applies() bool { return b.when == nil || b.when() }

// tree is the focused pane's, or nil.
func (v *view) tree() *model.Tree {
	if p, isTree := v.focused.(*treePane); isTree {
		return p.tree
	}
	return nil
}

// branch is the row at the focused tree's cursor, or nil.
func (v *view) branch() *model.Branch {
	if tree := v.tree(); tree != nil {
		return tree.Selected()
	}
	return nil
}

// location is where a breakpoint key would act, or nil.
func (v *view) location() *model.Location {
	switch v.focused {
	case v.scene:
		return v.model.SceneLocation()
	case v.source:
		return v.model.SourceLocation()
	case v.breakpoints:
		return v.model.ListLocation()
	}
	return nil
}

// move moves in whatever has the keyboard.
func (v *view) move(by int) {
	switch {
	case v.help != nil:
		v.help.top += by
	case v.model.Failure != nil && len(v.model.Tabs.Items) > 0:
		v.model.Tabs.Move(by)
	default:
		v.focused.move(by)
	}
}

func keyName(event *tcell.EventKey) string {
	switch key := event.Key(); {
	case key == tcell.KeyRune && event.Modifiers()&(tcell.ModAlt|tcell.ModCtrl) != 0:
		return ""
	case key == tcell.KeyRune && event.Rune() == ' ':
		return "space"
	case key == tcell.KeyRune:
		return string(event.Rune())
	case key == tcell.KeyBacktab:
		return "shift-tab"
	case key == tcell.KeyF23, key == tcell.KeyF11 && event.Modifiers()&tcell.ModShift != 0:
		return "shift-f11"
	}
	return strings.ToLower(tcell.KeyNames[event.Key()])
}

// handleKey returns the event if it is the prompt's, or Ctrl-C, on which tview quits.
func (v *view) handleKey(event *tcell.EventKey) *tcell.EventKey {
	name := keyName(event)
	if v.prompt.HasFocus() || name == "ctrl-c" {
		return event
	}
	if v.help != nil && !slices.Contains(strings.Fields("q up k down j pgup pgdn home g end G"), name) {
		v.help = nil
		return nil
	}
	v.press(name)
	return nil
}

func (v *view) press(key string) {
	v.model.Log.Answer, v.pressed = nil, key
	v.model.DoubtReach()
	for _, b := range v.keys {
		if slices.Contains(strings.Fields(b.keys), key) && b.applies() {
			b.run()
			return
		}
	}
}
