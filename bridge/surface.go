package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/pagecall"
	"github.com/copse-debug/copse-debug/selector"
)

// Internals says which parts of the engine the product can read.
type Internals struct {
	Engine    string          `json:"engine"`
	Version   string          `json:"version"`
	Internals map[string]bool `json:"internals"`
}

var pageProbe = pagecall.Declare[pagecall.None, Internals]("probe")

// ProbeInternals checks the engine against what the product relies on.
func (g *Game) ProbeInternals(ctx context.Context) (Internals, error) {
	return readScene(ctx, g, pageProbe, pagecall.None{})
}

// Capabilities are those of the game's engine.
func (g *Game) Capabilities(ctx context.Context) (Capabilities, error) {
	probed, err := g.ProbeInternals(ctx)
	return CapabilitiesOf(probed.Engine), err
}

// WiredClick is one click that was wired in the editor.
type WiredClick struct {
	Ref          string `json:"ref"`
	Method       string `json:"method"`
	Component    string `json:"component"`
	Target       string `json:"target,omitempty"`
	Data         string `json:"data,omitempty"`
	Active       *bool  `json:"active,omitzero"`
	Interactable *bool  `json:"interactable,omitzero"`
}

// ClickSurface lists the editor-wired clicks, those of inactive nodes too.
func (g *Game) ClickSurface(ctx context.Context) (list List[WiredClick], err error) {
	able, err := g.Capabilities(ctx)
	if err != nil {
		return list, err
	}
	if !able.ClickSurface {
		return list, fault.New(fault.Unsupported, "%s games wire no clicks in an editor; interactive lists the buttons", able.Engine)
	}
	nodes, err := g.Snapshot(ctx, SnapshotOptions{Relevant: true, IncludeInactive: true})
	for _, node := range nodes.Items {
		for _, click := range node.Click {
			list.Items = append(list.Items, WiredClick{node.Ref, click.Handler, click.Component, click.Target, click.Data, node.Active, node.Interactable})
		}
	}
	return list, err
}

// Match joins a path of the editor's to a live ref.
type Match struct {
	Path string `json:"path"`
	Ref  string `json:"ref"`
	// Mount is the part of the ref before the common tail, and Dropped that of the path.
	Mount   string `json:"mount"`
	Dropped string `json:"dropped"`
}

// minTail keeps a lone name such as Button from matching anywhere.
const minTail = 2

// matchTails counts the segments at which a path and a ref end alike. An index counts only where both have one.
func matchTails(path, ref string) (match Match, length int) {
	static := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	live, _ := selector.Parse(ref) // what is no ref has no segments, and matches nothing
	segments := live.Path
	for length < min(len(static), len(segments)) {
		name, segment := static[len(static)-1-length], segments[len(segments)-1-length]
		index := 0
		if segment.Index != nil {
			index = *segment.Index
		}
		if name != segment.Name && name != fmt.Sprintf("%s[%d]", segment.Name, index) {
			break
		}
		length++
	}
	isWhole := length == len(static) && length == len(segments)
	if length < minTail && (!isWhole || length == 0) {
		return Match{}, 0
	}
	mount := selector.Selector{Path: segments[:len(segments)-length]}
	match = Match{path, ref, mount.String(), strings.Join(static[:len(static)-length], "/")}
	if isWhole {
		length++
	}
	return match, length
}

func bestMatch(wanted string, candidates []string, compare func(candidate string) (Match, int)) (Match, error) {
	var best Match
	var tied []string
	longest := 1
	for _, candidate := range candidates {
		match, length := compare(candidate)
		if length > longest {
			longest, best, tied = length, match, nil
		}
		if length == longest && !slices.Contains(tied[:min(len(tied), 20)], candidate) {
			tied = append(tied, candidate)
		}
	}
	switch len(tied) {
	case 0:
		return best, fault.New(fault.NotFound, "nothing ends like %s in %d or more segments", wanted, minTail)
	case 1:
		return best, nil
	}
	return Match{}, fault.New(fault.Ambiguous, "%d paths end like %s; give more of it", len(tied), wanted).Suggest(tied[:min(len(tied), 20)]...)
}

// ResolvePath finds the ref whose tail matches the most of an editor's path.
func ResolvePath(path string, refs []string) (Match, error) {
	return bestMatch(path, refs, func(ref string) (Match, int) { return matchTails(path, ref) })
}

// ResolveRef is the reverse: it finds the editor's path for a live ref.
func ResolveRef(ref string, paths []string) (Match, error) {
	return bestMatch(ref, paths, func(path string) (Match, int) { return matchTails(path, ref) })
}

// Resolve turns an editor's path, as in a prefab, into the live node's ref.
func (g *Game) Resolve(ctx context.Context, path string) (Match, error) {
	nodes, err := g.Snapshot(ctx, SnapshotOptions{IncludeInactive: true})
	if err != nil {
		return Match{}, err
	}
	refs := make([]string, len(nodes.Items))
	for i, node := range nodes.Items {
		refs[i] = node.Ref
	}
	return ResolvePath(path, refs)
}
