package model

import (
	"slices"
	"strings"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Tone says how a line of the log is to be shown.
type Tone int

// The tones.
const (
	Output Tone = iota
	// Echo is what the user typed.
	Echo
	Notice
	Warning
	Error
)

func toneOfLevel(level string) Tone {
	switch level {
	case "error", cdpclient.LevelUncaught:
		return Error
	case "warn":
		return Warning
	}
	return Output
}

// LogLine is one line, as the game or an operation gave it.
type LogLine struct {
	Tone Tone
	Text string
}

const (
	keptLogLines = 5000
	maxLineBytes = 2000
)

// Log is the latest console output, log points, traces and answers.
type Log struct {
	// Lines are those that pass the filter.
	Lines  []LogLine
	Filter string
	// Back counts the lines below the view. At 0 the view follows the end.
	Back int
	// Answer is the prompt's last answer, until it is dismissed. The layout makes room for it.
	Answer []LogLine

	all []LogLine
}

// Add adds the lines of a text.
func (l *Log) Add(tone Tone, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > maxLineBytes {
			line = strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
		}
		l.all = append(l.all, LogLine{tone, line})
		if l.passes(LogLine{tone, line}) {
			l.Lines = append(l.Lines, LogLine{tone, line})
			l.Back += min(l.Back, 1)
		}
	}
	// Trimming in bulk keeps a flood cheap.
	if len(l.all) >= 2*keptLogLines {
		back := l.Back
		l.all = slices.Clone(l.all[len(l.all)-keptLogLines:])
		l.SetFilter(l.Filter)
		l.Back = max(min(back, len(l.Lines)-1), 0)
	}
}

func (l *Log) passes(line LogLine) bool {
	if l.Filter == "" {
		return true
	}
	level := map[Tone]string{Warning: "warning ", Error: "error "}[line.Tone]
	wanted, isExcluded := strings.CutPrefix(strings.ToLower(l.Filter), "!")
	return wanted == "" || strings.Contains(level+strings.ToLower(line.Text), wanted) != isExcluded
}

// SetFilter shows only the lines that hold a text or, after a "!", those that do not. Their level counts as text.
func (l *Log) SetFilter(filter string) {
	l.Filter, l.Back = filter, 0
	l.Lines = slices.DeleteFunc(slices.Clone(l.all), func(line LogLine) bool { return !l.passes(line) })
}

// Clear forgets all lines.
func (l *Log) Clear() { *l = Log{Filter: l.Filter} }

// answer lifts the filter, which might hide it.
func (l *Log) answer(tone Tone, text string) {
	l.SetFilter("")
	l.Add(tone, text)
	l.Answer = l.Lines[max(len(l.Lines)-strings.Count(text, "\n")-1, 0):]
}

// readEarlierLog puts what the game had logged already before the lines that have come as events.
func (m *Model) readEarlierLog() {
	before := m.unreadBefore
	m.unreadBefore = time.Time{}
	// A launch's page is blank until its breakpoints are set, and reading its log would open it.
	if before.IsZero() || m.Status.URL == "about:blank" {
		return
	}
	request(m.link, "logs", ops.Args{"tail": keptLogLines}, func(record copse.Record[copse.LogEntry], _ error) {
		var earlier Log
		for _, entry := range record.Items {
			if entry.T <= before.UnixMilli() {
				earlier.Add(toneOfLevel(entry.Level), entry.Text)
			}
		}
		back := m.Log.Back
		m.Log.all = append(earlier.all, m.Log.all...)
		m.Log.SetFilter(m.Log.Filter)
		m.Log.Back = back
	})
}
