package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// A question is one use of the prompt.
type question struct {
	// label and placeholder are read as markup, and so hold nothing from the game. Questions with one label share a history.
	label, placeholder string
	text               string
	// answered is not called if the user backs out, and changed is called at each edit. Either may be nil.
	answered, changed func(text string)
	complete          model.Completer
	// finder, if set, is the list that the text searches.
	finder *model.Finder
}

// prompt takes the hint line's place while it is open.
type prompt struct {
	*tview.InputField
	// question is nil while the prompt is closed.
	question  *question
	histories map[string][]string
	// recalled indexes the history, and is its length for a new line.
	recalled int
	// offered are the completions on show. Their cursor is at -1 until one is tried.
	offered model.Choices
}

func (v *view) newPrompt() *prompt {
	p := &prompt{InputField: tview.NewInputField(), histories: map[string][]string{}}
	p.SetLabelStyle(accent).SetFieldStyle(normal).SetPlaceholderStyle(faint).SetChangedFunc(p.edited)
	p.SetInputCapture(func(event *tcell.EventKey) *tcell.EventKey {
		switch event.Key() {
		case tcell.KeyUp, tcell.KeyCtrlP:
			p.move(-1)
		case tcell.KeyDown, tcell.KeyCtrlN:
			p.move(1)
		case tcell.KeyTab:
			p.complete(1)
		case tcell.KeyBacktab:
			p.complete(-1)
		case tcell.KeyEnter:
			v.answer()
		case tcell.KeyEscape:
			if q := v.closePrompt(); q.changed != nil {
				q.changed("")
			}
		default:
			p.offered = model.Choices{}
			return event
		}
		return nil
	})
	return p
}

func (p *prompt) edited(text string) {
	switch q := p.question; {
	case q == nil:
	case q.finder != nil:
		q.finder.Ask(text)
	case q.changed != nil:
		q.changed(text)
	}
}

// move goes through a finder's list, or else the history.
func (p *prompt) move(by int) {
	if finder := p.question.finder; finder != nil {
		finder.Move(by)
		return
	}
	history := p.histories[p.question.label]
	if to := p.recalled + by; to >= 0 && to <= len(history) {
		p.recalled, p.offered = to, model.Choices{}
		p.SetText(append(history[:len(history):len(history)], "")[to])
	}
}

// complete types what all completions share and offers them. Further presses go round them.
func (p *prompt) complete(by int) {
	q, typed := p.question, p.GetText()
	switch count := len(p.offered.Items); {
	case q.finder != nil:
		q.finder.Move(by)
	case count > 0:
		p.offered.Cursor.At = (max(p.offered.Cursor.At+by, -1) + count) % count
		p.offered.Take()
	case q.complete != nil:
		q.complete(typed, func(found model.Completion) {
			if p.question == q && p.GetText() == typed && len(found.Words) > 0 {
				p.offer(found)
			}
		})
	}
}

func (p *prompt) offer(found model.Completion) {
	shared := found.Words[0]
	p.offered = model.Choices{Cursor: model.Cursor{At: -1}}
	for _, word := range found.Words {
		for !strings.HasPrefix(word, shared) || !utf8.ValidString(shared) {
			shared = shared[:len(shared)-1]
		}
		if len(found.Words) > 1 {
			p.offered.Items = append(p.offered.Items, model.Choice{Text: word, Take: func() { p.SetText(plain.Line(found.Kept + word)) }})
		}
	}
	p.SetText(plain.Line(found.Kept + shared))
}

func (v *view) ask(q question) {
	p := v.prompt
	p.SetLabel(" " + q.label + " ").SetPlaceholder(q.placeholder).SetText(plain.Line(q.text))
	p.question, p.recalled = &q, len(p.histories[q.label])
	if q.finder != nil {
		q.finder.Ask(q.text)
	}
	v.root.RemoveItem(v.hints).AddItem(p, 1, 0, false)
	v.app.SetFocus(p)
}

func (v *view) closePrompt() *question {
	q := v.prompt.question
	v.prompt.question, v.prompt.offered = nil, model.Choices{}
	v.root.RemoveItem(v.prompt).AddItem(v.hints, 1, 0, false)
	v.app.SetFocus(v.body)
	return q
}

func (v *view) answer() {
	q, typed := v.closePrompt(), strings.TrimSpace(v.prompt.GetText())
	if history := v.prompt.histories[q.label]; typed != "" && (len(history) == 0 || history[len(history)-1] != typed) {
		v.prompt.histories[q.label] = append(history, typed)
	}
	if q.finder != nil {
		q.finder.Accept()
	} else if q.answered != nil {
		q.answered(typed)
	}
}
