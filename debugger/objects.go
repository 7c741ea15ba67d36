package debugger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

var (
	whereaboutsCall     = pagecall.Declare[pagecall.None, map[int]string]("whereabouts")
	searchInstancesCall = pagecall.Declare[breakpointArgs, pagecall.None]("searchInstances")
	gameClosuresCall    = pagecall.DeclareObject[breakpointArgs]("gameClosures")
)

type breakpointArgs struct {
	ID int `json:"id"`
}

// searchInstances has a class-wide watchpoint look for the instances that wait in a pool, which is often a module's variable.
func (b *binder) searchInstances(ctx context.Context, agent *bridge.Agent, id int) error {
	group := b.game.NewGroup()
	defer agent.Release(group)
	functions, err := gameClosuresCall.Get(ctx, agent, group, breakpointArgs{id})
	if err != nil || functions.ObjectID == nil {
		return err
	}
	closures, err := agent.Closures(ctx, *functions.ObjectID)
	if err != nil {
		return err
	}
	var scopes []runtime.CallArgument
	for _, closure := range closures {
		scopes = append(scopes, closure.Scopes)
	}
	_, err = searchInstancesCall.Read(ctx, agent, breakpointArgs{id}, scopes...)
	return err
}

// whereaboutsBudget is how long a list waits for a busy page.
const whereaboutsBudget = 250 * time.Millisecond

// ListNow is List with each Ref saying where its object is at this moment, and not when the page last told.
func (d *Debugger) ListNow(ctx context.Context) []Breakpoint {
	all := d.List()
	if !slices.ContainsFunc(all, Breakpoint.FollowsObject) {
		return all
	}
	ctx, cancel := context.WithTimeout(ctx, whereaboutsBudget)
	defer cancel()
	for _, document := range d.game.Tab.Contexts() {
		agent, err := d.game.Agent(ctx, document)
		if err != nil {
			continue
		}
		refs, _ := whereaboutsCall.Read(ctx, agent, pagecall.None{}) // without an answer, the last one stands
		for i := range all {
			if all[i].FollowsObject() {
				all[i].Ref = cmp.Or(refs[all[i].ID], all[i].Ref)
			}
		}
	}
	return all
}

// FollowsObject reports whether it is bound to a node or to a member of one, as against a class or a line.
func (b Breakpoint) FollowsObject() bool {
	if b.Ref == "" || b.AllInstances || b.Kind == KindListener {
		return false
	}
	sel, err := selector.ParseMember(b.Target)
	return b.Kind == KindPress || err == nil && (sel.Path != nil || sel.Text != nil)
}
