package model

import (
	"slices"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/ui/internal/saved"
)

// closedOnRequest is the text of the event that follows the operation close.
const closedOnRequest = "the connection was closed"

func (m *Model) forget() {
	m.runEvents++
	m.connection++
	m.setPause(nil)
	m.CancelPick()
	m.Status, m.Breakpoints, m.Outlined, m.reach = nil, nil, "", reachability{}
	m.memory.isRecalled, m.memory.isRestored, m.isDebuggerOn = false, false, false
	m.Scene.clear()
	m.Source.clear()
}

func (m *Model) disconnected(why *fault.Error) {
	if status := m.Status; status != nil {
		m.wasLost, m.wasLaunched, m.Awaited = true, status.Launched, nil
		// A browser that was launched does not come back by itself.
		if !status.Launched && why.Message != closedOnRequest {
			m.Awaited = new(saved.GameAt(status.URL, status.Title, false))
		}
	}
	m.forget()
	m.Failure, m.Tabs = why, Choices{}
	m.lookForTabs()
}

// lookForTabs offers the tabs, and goes back to the page that was lost, but never unasked to another.
func (m *Model) lookForTabs() {
	isChoice := m.Failure.Reason == fault.AmbiguousTab || m.Failure.Reason == fault.NoTab && m.Failure.Message != closedOnRequest
	if m.wasLaunched || m.Awaited == nil && !isChoice || m.tabsRead.busy {
		return
	}
	m.tabsRead.run(func(done func()) {
		request(m.link, "list_tabs", nil, func(list bridge.List[cdpclient.TabInfo], _ error) { // no browser has no tabs
			done()
			if m.Failure == nil {
				return
			}
			m.Tabs.Items = m.tabChoices(list.Items)
			m.Tabs.Move(0)
			same := slices.DeleteFunc(list.Items, func(tab cdpclient.TabInfo) bool {
				return m.Awaited == nil || tab.Unresponsive || !m.Awaited.SamePage(saved.GameAt(tab.URL, tab.Title, false))
			})
			if len(same) == 1 {
				m.connect(ops.Args{"tabId": same[0].ID})
			}
		})
	})
}

// tabChoices puts the games first.
func (m *Model) tabChoices(tabs []cdpclient.TabInfo) []Choice {
	var games, others []Choice
	for _, tab := range tabs {
		choice := Choice{Text: tab.Title, Detail: tab.URL, Take: func() { m.connect(ops.Args{"tabId": tab.ID}) }}
		if tab.Unresponsive {
			choice.Text += " (did not answer)"
		}
		if tab.Engine == "" {
			others = append(others, choice)
		} else {
			choice.Text += " (" + tab.Engine + ")"
			games = append(games, choice)
		}
	}
	return append(games, others...)
}

// Reconnect connects as was asked for at the start.
func (m *Model) Reconnect() { m.connect(nil) }

// OpenDemo launches the demo game.
func (m *Model) OpenDemo() { m.connect(ops.Args{"demo": true}) }

func (m *Model) connect(args ops.Args) {
	m.Failure = nil
	request(m.link, "connect", args, func(_ copse.Status, err error) {
		switch {
		case err == nil:
			m.readStatus()
		case m.Status != nil:
			m.Log.Add(Error, err.Error())
		default:
			m.disconnected(fault.From(err))
		}
	})
}

// switchDebuggerOn comes early, because a page in an endless loop can be stopped only if it is on already.
func (m *Model) switchDebuggerOn() {
	if m.isDebuggerOn {
		return
	}
	m.isDebuggerOn = true
	connection := m.connection
	// It takes a turn, so that what the user does next comes after it.
	m.commands.add(func() func() {
		_, err := ops.Do[struct{}](m.ctx, m.client, ops.AttachDebugger, nil)
		return func() {
			if err != nil && m.connection == connection {
				m.isDebuggerOn = false
			}
		}
	})
}
