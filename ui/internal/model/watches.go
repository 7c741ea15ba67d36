package model

import (
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/frames"
	"github.com/copse-debug/copse-debug/internal/base/valuetext"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/selector"
	"github.com/copse-debug/copse-debug/ui/internal/saved"
)

// Watch puts a watch in the place of another. Either may be empty, to add or to remove one.
func (m *Model) Watch(old, watch string) {
	watched := slices.Clone(m.watched)
	if at := slices.Index(watched, old); at >= 0 {
		watched[at] = watch
	} else {
		watched = append(watched, watch)
	}
	m.watched = nil
	for _, each := range watched {
		if each != "" && !slices.Contains(m.watched, each) {
			m.watched = append(m.watched, each)
		}
	}
	m.remember(saved.State{Breakpoints: m.memory.state.Breakpoints, Watches: m.watched})
	m.showWatches()
}

// SelectedWatch is the watch that the cursor is on or in.
func (m *Model) SelectedWatch() string {
	b := m.Watches.Selected()
	if b == nil {
		return ""
	}
	for b.Depth > 0 {
		b = b.parent
	}
	return b.Name
}

func (m *Model) showWatches() {
	if len(m.watched) == 0 || m.Status == nil && m.Pause == nil {
		m.Watches.clear()
		return
	}
	l, watched, frame := m.link, m.watched, m.frameNumber()
	m.Watches.load = func(parent *Item, limit int) (items []Item, err error) {
		if parent != nil {
			return l.inspect(*parent, limit)
		}
		for _, watch := range watched {
			item, err := l.readWatch(watch, frame)
			if isOvertaken(err) {
				return nil, err
			} else if err != nil {
				item = Item{Kind: Variable, Name: watch, Preview: err.Error(), Type: "unavailable"}
			}
			items = append(items, item)
		}
		return items, nil
	}
	m.Watches.read(m.Watches.ensureRoot())
}

// readWatch follows a selector at any time. An expression may have effects, so it runs at stops only.
func (l *link) readWatch(watch string, frame int) (Item, error) {
	if parsed, err := selector.Parse(watch); err == nil && len(parsed.Member) > 1 && !strings.ContainsAny(watch, `?{'"`+"`") {
		// Unlike get, members leaves no step in the recording that dump_script exports.
		owner := watch[:max(strings.LastIndexAny(watch, ".["), 0)]
		list, _ := ops.Do[bridge.List[bridge.Member]](l.ctx, l.client, "members", ops.Args{"sel": owner}) // get fails likewise
		for _, member := range list.Items {
			if member.Sel == list.Ref+watch[len(owner):] && member.Preview != "" {
				return Item{Kind: Variable, Name: watch, Preview: member.Preview, Type: member.Type}, nil
			}
		}
		value, err := ops.Do[bridge.Value](l.ctx, l.client, "get", ops.Args{"sel": watch})
		return Item{Kind: Variable, Name: watch, Preview: valuetext.Line(value.Value)}, err
	}
	if frame == noFrame {
		return Item{Kind: Variable, Name: watch, Preview: "(at the next stop)", Type: "unavailable"}, nil
	}
	value, err := ops.Do[frames.Variable](l.ctx, l.client, "eval_frame", ops.Args{"frame": frame, "expr": watch})
	return variableItem(watch, value), err
}
