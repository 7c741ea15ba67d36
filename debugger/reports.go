package debugger

import (
	"sync"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// A report is a message from the page's half of the debugger.
type report struct {
	Type string `json:"type"`
	ID   int    `json:"id"`
	// Key is the callee that a wrapper is about to call.
	Key   int    `json:"key"`
	Error string `json:"error"`
	Text  string `json:"text"`
	Change
	// Write is the offset of the assignment that has changed a module's variable.
	Write int `json:"write"`
	tracedCall
	HasValue bool `json:"hasValue"`

	document *cdpclient.Context
}

// maxReports bounds what a page can make us hold between two pauses.
const maxReports = 1000

// A mailbox holds the reports that explain a session's next pause.
type mailbox struct {
	mu      sync.Mutex
	reports map[*cdpclient.Session][]report
}

func (m *mailbox) add(session *cdpclient.Session, r report) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.reports[session]) < maxReports {
		m.reports[session] = append(m.reports[session], r)
	}
}

func (m *mailbox) take(session *cdpclient.Session) []report {
	m.mu.Lock()
	defer m.mu.Unlock()
	reports := m.reports[session]
	delete(m.reports, session)
	return reports
}
