package debugger

import (
	"context"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/frames"
)

// Handler is a listener of the game's, with where its code is.
type Handler struct {
	Type   string `json:"type"`
	Fn     string `json:"fn,omitempty"`
	Target string `json:"target,omitempty"`
	frames.Place
}

// Listeners lists the game's own handlers on a node.
func (d *Debugger) Listeners(ctx context.Context, ref string) (list bridge.List[Handler], err error) {
	group := d.game.NewGroup()
	agent, functions, err := d.game.Listeners(ctx, ref, group, &list)
	if err != nil {
		return list, err
	}
	defer agent.Release(group)
	if err := d.Enable(ctx); err != nil {
		return list, err
	}
	for i, object := range functions[:min(len(functions), len(list.Items))] {
		item := &list.Items[i]
		u := unwrapper{scripts: d.Scripts, agent: agent, group: group, callee: callee{Member: item.Fn[strings.LastIndexByte(item.Fn, '.')+1:]}}
		if found, err := u.unwrap(ctx, object, 0); err == nil {
			if plan, err := planEntry(ctx, found); err == nil {
				item.Place = found.script.Locate(ctx, plan.body).Place
			}
		}
	}
	return list, nil
}
