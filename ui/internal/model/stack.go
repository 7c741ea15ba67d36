package model

import (
	"slices"

	"github.com/copse-debug/copse-debug/debugger"
	"github.com/copse-debug/copse-debug/frames"
)

// StackRow is a frame, or a fold that starts with it.
type StackRow struct {
	frames.Frame
	// Folded counts the engine's frames that the row stands for.
	Folded int
}

// Stack is the frames of the pause, with each run of the engine's folded into a row.
type Stack struct {
	Rows   []StackRow
	Cursor Cursor
	// Chosen indexes the frame whose source and locals are shown.
	Chosen int
}

func (s *Stack) show(pause *debugger.Pause) {
	*s = (Stack{})
	if pause == nil {
		return
	}
	s.Chosen = pause.Focus
	for i, frame := range pause.Frames {
		last := len(s.Rows) - 1
		switch {
		case i == s.Chosen:
			s.Cursor.At = len(s.Rows)
			s.Rows = append(s.Rows, StackRow{Frame: frame})
		case !frame.Skipped:
			s.Rows = append(s.Rows, StackRow{Frame: frame})
		case last >= 0 && s.Rows[last].Folded > 0 && s.Rows[last].Async == frame.Async:
			s.Rows[last].Folded++
		default:
			s.Rows = append(s.Rows, StackRow{frame, 1})
		}
	}
}

// MoveInStack moves the stack's cursor, and shows the frame that it comes to.
func (m *Model) MoveInStack(by int) {
	s := &m.Stack
	s.Cursor.Move(by, len(s.Rows))
	if len(s.Rows) > 0 && s.Rows[s.Cursor.At].Folded == 0 && s.Rows[s.Cursor.At].I != s.Chosen {
		m.ChooseFrame()
	}
}

// ChooseFrame shows the frame at the stack's cursor, unfolding it if need be.
func (m *Model) ChooseFrame() {
	s := &m.Stack
	if len(s.Rows) == 0 {
		return
	}
	row := s.Rows[s.Cursor.At]
	var unfolded []StackRow
	for _, frame := range m.Pause.Frames[row.I : row.I+max(row.Folded, 1)] {
		unfolded = append(unfolded, StackRow{Frame: frame})
	}
	s.Rows, s.Chosen = slices.Replace(s.Rows, s.Cursor.At, s.Cursor.At+1, unfolded...), row.I
	m.Locals.nextStop(false)
	m.Watches.nextStop(false)
	m.showFrame()
}

// Frame is the chosen frame, or nil.
func (m *Model) Frame() *frames.Frame {
	if m.Pause == nil || len(m.Pause.Frames) == 0 {
		return nil
	}
	return &m.Pause.Frames[m.Stack.Chosen]
}

func (m *Model) showFrame() {
	m.showWatches()
	if frame := m.Frame(); frame != nil {
		m.Source.showFrame(*frame)
		m.showLocals(*frame)
		return
	}
	m.Source.leaveFrame()
	m.Locals.clear()
}
