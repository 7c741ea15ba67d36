package cdpclient

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/copse-debug/copse-debug/fault"
)

// ProbeTimeout is how long a tab gets to say whether it holds a game.
const ProbeTimeout = time.Second

// secondChance is how long they get when the choice may hang on one that did not answer, as on a busy machine.
const secondChance = 4 * time.Second

// A Probe reports the engine of the game in a tab, if any, and whether the tab is visible.
type Probe func(context.Context, *Tab) (engine string, visible bool, err error)

// Choice is the user's word on which tab is meant.
type Choice struct {
	// Match is part of a URL or title.
	Match string
	// Pick is a TabInfo.Number, or 0.
	Pick int
	// ID is a TabInfo.ID, or empty.
	ID string
}

// Survey probes every tab.
func (b *Browser) Survey(ctx context.Context, probe Probe) ([]TabInfo, error) {
	infos, err := b.Tabs(ctx)
	detachAll(b.probeAll(ctx, infos, probe, ProbeTimeout))
	return infos, err
}

// probeAll fills in infos side by side, so that a frozen tab delays no other.
// It returns the attached tabs, with nil for those that did not answer.
func (b *Browser) probeAll(ctx context.Context, infos []TabInfo, probe Probe, limit time.Duration) []*Tab {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	tabs := make([]*Tab, len(infos))
	var probing sync.WaitGroup
	for i := range infos {
		probing.Go(func() {
			tab, err := b.Attach(ctx, infos[i].ID)
			if err == nil {
				if limit > ProbeTimeout {
					framesDue, cancel := context.WithTimeout(ctx, limit-ProbeTimeout)
					defer cancel()
					tab.AwaitFrames(framesDue)
				}
				tabs[i] = tab
				lacksFrames := tab.IsJoining()
				infos[i].Engine, infos[i].Visible, err = probe(ctx, tab)
				infos[i].isSlow = infos[i].Engine == "" && (err != nil || lacksFrames)
			}
			infos[i].Unresponsive = err != nil
		})
	}
	probing.Wait()
	return tabs
}

// Choose attaches to the tab that the user means, and never guesses.
func (b *Browser) Choose(ctx context.Context, choice Choice, probe Probe) (*Tab, error) {
	all, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	infos := slices.DeleteFunc(slices.Clone(all), func(tab TabInfo) bool {
		matches := strings.Contains(strings.ToLower(tab.URL+"\n"+tab.Title), strings.ToLower(choice.Match))
		return !matches || choice.Pick != 0 && tab.Number != choice.Pick || choice.ID != "" && tab.ID != choice.ID
	})
	switch {
	case len(all) == 0:
		return nil, fault.New(fault.NoTab, "the browser has no tab; open the game in it")
	case len(infos) == 0:
		return nil, listing(fault.NoTab, "no tab is the one named", all)
	case len(infos) == 1:
		tab, err := b.Attach(ctx, infos[0].ID)
		if fault.Is(err, fault.Timeout) {
			err = fault.New(fault.NoTab, "the tab %q does not answer: it is frozen, busy or showing a dialog. Bring it to the front and try again", infos[0].Masked().Title)
		}
		return tab, err
	}
	tabs := b.probeAll(ctx, infos, probe, ProbeTimeout)
	chosen, err := decide(infos)
	if ctx.Err() == nil && slices.ContainsFunc(infos, func(tab TabInfo) bool {
		return err != nil && (tab.Unresponsive || tab.isSlow) || err == nil && tab.mayOutrank(infos[chosen])
	}) {
		detachAll(tabs)
		tabs = b.probeAll(ctx, infos, probe, secondChance)
		chosen, err = decide(infos)
	}
	defer detachAll(tabs)
	if err != nil {
		return nil, err
	}
	tab := tabs[chosen]
	tabs[chosen] = nil
	return tab, nil
}

func detachAll(tabs []*Tab) {
	for _, tab := range tabs {
		if tab != nil {
			tab.Detach()
		}
	}
}

// mayOutrank reports whether a tab that gave no answer may be the visible game. A tab of another
// site that is wholly silent is more likely discarded, and would delay every command.
func (t TabInfo) mayOutrank(game TabInfo) bool {
	if game.Visible {
		return false
	}
	return t.isSlow && (t.Visible || t.Unresponsive) || t.Unresponsive && hostOf(t.URL) == hostOf(game.URL)
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Host
	}
	return ""
}

func decide(infos []TabInfo) (chosen int, err error) {
	games := slices.DeleteFunc(slices.Clone(infos), func(tab TabInfo) bool { return tab.Engine == "" })
	inFront := slices.DeleteFunc(slices.Clone(games), func(tab TabInfo) bool { return !tab.Visible })
	switch {
	case len(games) == 0:
		return 0, listing(fault.NoTab, "no tab holds a Cocos or PixiJS game", infos)
	case len(games) == 1:
		return slices.Index(infos, games[0]), nil
	case len(inFront) == 1:
		return slices.Index(infos, inFront[0]), nil
	}
	return 0, listing(fault.AmbiguousTab, fmt.Sprintf("%d tabs hold a game, and not just one of them is in front", len(games)), games)
}

func listing(reason fault.Reason, cause string, tabs []TabInfo) error {
	var lines []string
	for _, tab := range tabs {
		tab = tab.Masked()
		line := fmt.Sprintf("--pick %d  %s  %s", tab.Number, tab.Title, tab.URL)
		if tab.Unresponsive {
			line += "  (did not answer)"
		}
		lines = append(lines, line)
	}
	return fault.New(reason, "%s; choose one with --match TEXT or --pick N", cause).Suggest(lines...)
}
