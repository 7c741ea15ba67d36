// Package dom is the page around the canvas: logins, lobbies and HTML overlays.
// It observes through Chrome's accessibility tree, names elements in ways that
// Playwright takes as they are, and acts with real input events.
package dom

import (
	"context"
	_ "embed"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

//go:embed bundle.js
var bundle string

// Page is the DOM of a tab, with its frames.
type Page struct {
	// IsStopped reports whether a debugger holds the page, which then loads no further.
	IsStopped func() bool

	tab     *cdpclient.Tab
	network *cdpclient.Network
	secrets *redact.Secrets

	mu sync.Mutex
	// last is the latest observation, from which a delta starts.
	last *observation
	// shown are the targets that have been handed out, by which one is found again after a re-render.
	shown  map[string]remembered
	groups int
}

type remembered struct {
	Item
	plan []Selector
}

// maxRemembered bounds Page.shown.
const maxRemembered = 20_000

// New adds what is typed into a password field to secrets.
func New(tab *cdpclient.Tab, network *cdpclient.Network, secrets *redact.Secrets) *Page {
	return &Page{IsStopped: func() bool { return false }, tab: tab, network: network, secrets: secrets, shown: map[string]remembered{}}
}

// A frame is one document.
type frame struct {
	*cdpclient.Context
	parent *frame
	url    string
	// tag starts the ids of its elements. It comes from the document's loader, so an id cannot name an element of a later page.
	tag string
	// position is that of its iframe. observe sets it.
	position []int
}

// frames lists the tab's documents, each after its parent.
func (p *Page) frames(ctx context.Context) ([]*frame, error) {
	p.tab.AwaitFrames(ctx)
	sessions := p.tab.Sessions()
	bySession := make([][]page.Frame, len(sessions))
	err := cdpclient.Each(sessions, func(s *cdpclient.Session) error {
		reply, err := s.Page.GetFrameTree(ctx)
		if err != nil {
			return cdpclient.Explain(ctx, err)
		}
		i := slices.Index(sessions, s)
		for trees := []page.FrameTree{reply.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
			bySession[i] = append(bySession[i], trees[0].Frame)
		}
		return nil
	})
	listed := slices.Concat(bySession...)
	var all []*frame
	var add func(each page.Frame, parent *frame)
	add = func(each page.Frame, parent *frame) {
		document := p.tab.FrameContext(string(each.ID))
		if document == nil {
			return
		}
		tag := fmt.Sprintf("%04x", crc32.ChecksumIEEE([]byte(string(each.ID)+string(each.LoaderID)))&0xffff)
		f := &frame{Context: document, parent: parent, url: each.URL, tag: tag}
		all = append(all, f)
		for _, child := range listed {
			if child.ParentID != nil && *child.ParentID == each.ID {
				add(child, f)
			}
		}
	}
	if top := slices.IndexFunc(listed, func(each page.Frame) bool { return each.ParentID == nil }); top >= 0 {
		add(listed[top], nil)
	}
	if err == nil && len(all) == 0 {
		err = fault.New(fault.Interrupted, "the page is between two documents; try again")
	}
	return all, err
}

func (f *frame) id(node cdp.BackendNodeID) string { return fmt.Sprintf("@%s-%d", f.tag, node) }

var idPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^@([0-9a-f]{4})-(\d{1,9})$`) })

// IsID reports whether text has the form of an element's id.
func IsID(text string) bool { return idPattern().MatchString(text) }

func parseID(id string) (tag string, node cdp.BackendNodeID, err error) {
	match := idPattern().FindStringSubmatch(id)
	if match == nil {
		return "", 0, fault.New(fault.Usage, "%q is no element id; browser_observe gives ids such as @3fa2-17, or name the target with --role and --name", id)
	}
	number, _ := strconv.Atoi(match[2]) // the pattern admits digits only
	return match[1], cdp.BackendNodeID(number), nil
}

// A group holds the page's objects for one operation.
type group struct {
	name string
	tab  *cdpclient.Tab
}

func (p *Page) newGroup() group {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.groups++
	return group{fmt.Sprint("copse-dom-", p.groups), p.tab}
}

func (g group) release() {
	for _, s := range g.tab.Sessions() {
		s.Post("Runtime.releaseObjectGroup", runtime.NewReleaseObjectGroupArgs(g.name))
	}
}

func (g group) resolve(ctx context.Context, f *frame, node cdp.BackendNodeID) (runtime.RemoteObject, error) {
	var reply struct {
		Object runtime.RemoteObject `json:"object"`
	}
	err := f.Session.Call(ctx, dom.CommandResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: g.name}, &reply)
	return reply.Object, err
}

// ownerNode is the element that holds a frame, in its parent.
func (f *frame) ownerNode(ctx context.Context) (cdp.BackendNodeID, error) {
	owner, err := cdp.Call(ctx, f.parent.Session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(f.FrameID)})
	return owner.BackendNodeID, err
}

func (g group) owner(ctx context.Context, f *frame) (runtime.RemoteObject, error) {
	node, err := f.ownerNode(ctx)
	if err != nil {
		return runtime.RemoteObject{}, err
	}
	return g.resolve(ctx, f.parent, node)
}

func callArgs(method string, args any, elements []runtime.RemoteObject) *runtime.CallFunctionOnArgs {
	call := runtime.NewCallFunctionOnArgs("function(m){" + bundle + "\nreturn bundle.methods[m](...[...arguments].slice(1))}\n//# sourceURL=copse-debug://dom\n")
	call.Arguments = []runtime.CallArgument{cdpclient.Literal(method), cdpclient.Literal(args)}
	for _, element := range elements {
		call.Arguments = append(call.Arguments, cdpclient.Argument(element))
	}
	return call
}

// call runs one of the methods in page/index.ts.
func (f *frame) call(ctx context.Context, method string, args, result any, elements ...runtime.RemoteObject) error {
	reply, err := f.Call(ctx, callArgs(method, args, elements).SetReturnByValue(true).SetAwaitPromise(method == "quiet"))
	if fault.Is(err, fault.Threw) {
		return fault.New(fault.Failed, "copse-debug's own code failed in the page: %v", err)
	}
	if err != nil || result == nil {
		return err
	}
	return jsonx.Unmarshal(reply.Value, result)
}
