package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/ui/internal/model"
)

// A pane draws one part of the model, and moves within it.
type pane interface {
	// title is the pane's name, and what it shows.
	title() (name, detail string)
	draw(c canvas, isFocused bool)
	// move moves by rows.
	move(by int)
	// cursor is where it is in how many rows.
	cursor() (at model.Cursor, length int)
}

const (
	// From sceneAlwaysWidth on, a stop leaves room for the scene beside the source.
	sceneAlwaysWidth = 110
	threeColumnWidth = 150
)

func between(least, value, most int) int { return max(least, min(value, most)) }

func (v *view) drawBody(c canvas) {
	defer v.drawOverlay(c)
	switch {
	case v.help != nil:
		v.drawHelp(c)
	case v.model.Status == nil && v.model.Pause == nil:
		top, log := c.splitRows(c.height - v.logHeight(c, min(len(v.model.Log.Lines)*2, c.height/4)))
		v.drawStart(top)
		v.drawPane(v.log, log)
	case c.width >= threeColumnWidth:
		v.drawThreeColumns(c)
	default:
		v.drawStacked(c)
	}
}

func (v *view) drawThreeColumns(c canvas) {
	top, log := c.splitRows(c.height - v.logHeight(c, c.height/5))
	scene, rest := divide(top, c.width/5)
	source, right := divide(rest, rest.width-c.width*28/100)
	right, breakpoints := right.splitRows(right.height - between(4, len(v.model.Breakpoints)+2, right.height/4))
	right, watches := right.splitRows(right.height - between(3, len(v.model.Watches.Rows())+2, right.height/3))
	stack, locals := right.splitRows(right.height / 3)
	v.drawPane(v.watches, watches)
	v.drawPane(v.breakpoints, breakpoints)
	v.drawPane(v.scene, scene)
	v.drawPane(v.source, source)
	v.drawPane(v.stack, stack)
	v.drawPane(v.locals, locals)
	v.drawPane(v.log, log)
}

func (v *view) drawStacked(c canvas) {
	isStopped, usualLog, sceneWidth := v.model.Pause != nil, c.height/4, between(24, c.width*2/5, 40)
	if isStopped {
		usualLog = c.height / 7
	} else if v.model.Source.File == "" {
		sceneWidth = c.width * 3 / 5
	}
	top, log := c.splitRows(c.height - v.logHeight(c, usualLog))
	if isStopped {
		var bottom canvas
		top, bottom = top.splitRows(top.height * 3 / 5)
		v.drawStop(bottom)
	}
	if !isStopped || c.width >= sceneAlwaysWidth || v.focused == v.scene {
		var scene canvas
		scene, top = divide(top, sceneWidth)
		v.drawPane(v.scene, scene)
	}
	if !isStopped {
		top = v.drawBelow(top, v.breakpoints, top.height/3)
		top = v.drawBelow(top, v.watches, top.height/3)
	}
	v.drawPane(v.source, top)
	v.drawPane(v.log, log)
}

// drawStop draws the stack and the locals, and lends the lists what room they can spare.
func (v *view) drawStop(c canvas) {
	stack, locals := divide(c, c.width*9/20)
	spare := c.height - len(v.model.Stack.Rows) - 1
	if v.focused == v.breakpoints {
		spare = max(spare, c.height-2)
	}
	v.drawPane(v.stack, v.drawBelow(stack, v.breakpoints, spare))
	v.drawPane(v.locals, v.drawBelow(locals, v.watches, c.height/2))
}

// drawBelow gives a list that has rows or the keyboard up to most rows at the bottom, and returns the rest.
func (v *view) drawBelow(c canvas, list pane, most int) canvas {
	_, length := list.cursor()
	if length == 0 && v.focused == list {
		length = 2
	}
	if length == 0 || most < 2 {
		return c
	}
	rest, bottom := c.splitRows(c.height - min(length+1, most))
	v.drawPane(list, bottom)
	return rest
}

// logHeight lets the log grow while it is being read.
func (v *view) logHeight(c canvas, usual int) int {
	most := c.height * 3 / 5
	if v.focused == v.log {
		return most
	}
	answer := v.model.Log.Answer
	if len(answer) == 0 {
		return usual
	}
	needed := 2 // the title and the line that was typed
	for _, each := range answer[:min(len(answer), most)] {
		needed += len(wrap(plain.Line(each.Text), c.width-1))
	}
	return between(usual, needed, most)
}

// divide splits a canvas with a vertical rule.
func divide(c canvas, leftWidth int) (left, right canvas) {
	left, right = c.splitColumns(leftWidth)
	rule, right := right.splitColumns(1)
	rule.print(0, styled(faint, "┬"))
	for row := 1; row < rule.height; row++ {
		rule.print(row, styled(faint, "│"))
	}
	return left, right
}

// drawTitle draws a rule with a title, and returns the rows below it. Panes have no other border: rows are scarce.
func drawTitle(c canvas, name, detail string, isFocused bool) (below canvas) {
	rule, ruleStyle, nameStyle := "─", faint, strong
	if isFocused {
		rule, ruleStyle, nameStyle = "━", cyan, accent
	}
	title := line{styled(ruleStyle, rule), styled(nameStyle, " "+name+" ")}
	if detail != "" {
		title = append(title, line{styled(normal, detail+" ")}.tail(c.width-title.width()-1)...)
	}
	c.print(0, append(title, styled(ruleStyle, strings.Repeat(rule, max(c.width-title.width(), 0))))...)
	_, below = c.splitRows(1)
	return below
}

func (v *view) drawPane(p pane, c canvas) {
	name, detail := p.title()
	name = fmt.Sprint(slices.Index(v.panes(), p)+1, " ", name)
	v.regions = append(v.regions, region{canvas: c, scroll: p.move, click: func(column, row int) { v.clickPane(p, column, row-1) }})
	isFocused := p == v.focused && !v.prompt.HasFocus()
	if inner := drawTitle(c, name, detail, isFocused); inner.height > 0 {
		if p == v.focused {
			v.pageRows = max(inner.height-1, 1)
		}
		p.draw(inner, isFocused)
	}
}

// panes are in the order of their numbers.
func (v *view) panes() []pane {
	return []pane{v.scene, v.source, v.stack, v.locals, v.watches, v.breakpoints, v.log}
}

// focusNext goes round the panes that have something to show.
func (v *view) focusNext(by int) {
	panes := slices.DeleteFunc(v.panes(), func(p pane) bool {
		switch _, length := p.cursor(); p {
		case v.stack, v.locals:
			return !v.isStopped()
		case v.watches, v.breakpoints:
			return length == 0 && p != v.focused
		}
		return false
	})
	v.focused = panes[(slices.Index(panes, v.focused)+by+len(panes))%len(panes)]
}

func (v *view) focusNumbered() {
	if p := v.panes()[v.pressed[0]-'1']; v.isStopped() || p != v.stack && p != v.locals {
		v.focused = p
	}
}
