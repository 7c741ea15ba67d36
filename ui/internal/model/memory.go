package model

import (
	"reflect"
	"slices"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/saved"
)

// memory is the game's breakpoints and watches as they outlast a connection, and a run.
type memory struct {
	game  saved.Game
	file  saved.File
	state saved.State
	// Until this connection has the saved breakpoints, its list must not replace them.
	isRecalled, isRestored bool
}

// recall gives a connection the breakpoints of its game, once there is a game.
func (m *Model) recall() {
	memory, game := &m.memory, saved.GameAt(m.Status.URL, m.Status.Title, m.Status.Launched)
	if m.Status.Engine == "" || memory.isRecalled && game.SamePage(memory.game) {
		return
	}
	if !game.SamePage(memory.game) || !m.wasLost && game != memory.game {
		var err error
		isFirst := memory.game == saved.Game{}
		memory.file, memory.state, err = saved.Open(game)
		if err != nil {
			m.Log.Add(Warning, err.Error())
		}
		early := slices.DeleteFunc(slices.Clone(m.watched), func(watch string) bool { return !isFirst || slices.Contains(memory.state.Watches, watch) })
		memory.game, m.watched = game, slices.Concat(memory.state.Watches, early)
	}
	memory.isRecalled, memory.isRestored, m.wasLost = true, false, false
	m.showWatches()
	specs, connection := memory.state.Breakpoints, m.connection
	m.commands.add(func() func() {
		var refusals []string
		for _, spec := range specs { // singly, so that a bad one does not cost the rest
			if r := m.invoke("restore_breakpoints", ops.Args{"items": []debugger.Spec{spec}}); r.failure != nil {
				refusals = append(refusals, "could not restore the breakpoint on "+spec.Target+": "+r.failure.Message)
			}
		}
		return func() {
			if m.connection != connection {
				return
			}
			for _, refusal := range refusals {
				m.Log.Add(Warning, refusal)
			}
			if restored := len(specs) - len(refusals); restored > 0 {
				m.Log.Add(Notice, "restored "+Counted(restored, "breakpoint"))
			}
			memory.isRestored, m.breakpointsChanged = true, len(refusals) == 0
			m.readBreakpoints()
		}
	})
}

func (m *Model) rememberBreakpoints() {
	state := saved.State{Watches: m.watched}
	for _, b := range m.Breakpoints {
		if !b.Owned {
			state.Breakpoints = append(state.Breakpoints, b.Spec)
		}
	}
	m.remember(state)
}

// remember writes at once, so that quitting never loses a change.
func (m *Model) remember(state saved.State) {
	if reflect.DeepEqual(state, m.memory.state) {
		return
	}
	m.memory.state = state
	if err := m.memory.file.Save(state); err != nil {
		m.Log.Add(Warning, "breakpoints will not be remembered: "+err.Error())
		m.memory.file = saved.File{}
	}
}
