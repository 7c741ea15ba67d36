package dom

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"

	"github.com/copse-debug/copse-debug/cdpclient"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/redact"
)

// Box is in CSS pixels of the tab's viewport.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Item is an element, or a text.
type Item struct {
	// ID stays the same for as long as the element is in its document.
	ID      string `json:"id"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	Box     Box    `json:"box"`
	Enabled bool   `json:"enabled"`
	// Value is what a field holds, unless that is a password.
	Value string `json:"value,omitempty"`
	// State has those of checked, selected, expanded, pressed, required, readonly, invalid and focused that hold.
	State   []string `json:"state,omitempty"`
	Purpose string   `json:"purpose,omitempty"`
	// Frame is the URL of the iframe that it is in.
	Frame string `json:"frame,omitempty"`
	// Selectors are for Playwright's page.locator, the best first.
	Selectors []string `json:"selectors,omitzero"`
}

// Tiers say in which modes an item is shown.
const (
	tierTarget = iota
	tierText
	tierOther
)

type element struct {
	Item
	tier  int
	frame *frame
	node  cdp.BackendNodeID
	// position is the index of each iframe on the way to it, and then its own. It sorts in document order.
	position []int
}

type observation struct {
	url, tag string
	viewport Box
	frames   []*frame
	elements []element
}

var (
	targetRoles = []string{"button", "link", "textbox", "searchbox", "combobox", "listbox", "checkbox", "radio", "switch", "slider", "spinbutton",
		"menuitem", "menuitemcheckbox", "menuitemradio", "tab", "treeitem", "option"}
	textRoles = []string{"text", "heading", "image", "dialog", "alertdialog"}
	// chromeRoles are the roles that Chrome has names of its own for.
	chromeRoles = map[string]string{"StaticText": "text", "Canvas": "canvas", "DisclosureTriangle": "button", "ColorWell": "textbox",
		"Date": "textbox", "DateTime": "textbox", "InputTime": "textbox"}
	states = []string{"checked", "selected", "expanded", "pressed", "required", "readonly", "invalid", "focused"}
)

// axNode has the few fields of cdproto's accessibility.Node that are used. Decoding the rest would take longer than the call.
type axNode struct {
	ID         string            `json:"nodeId"`
	Children   []string          `json:"childIds"`
	Ignored    bool              `json:"ignored"`
	Node       cdp.BackendNodeID `json:"backendDOMNodeId"`
	Role       axText            `json:"role"`
	Name       axText            `json:"name"`
	Value      axValue           `json:"value"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

type axText struct {
	Value string `json:"value"`
}

type axValue struct {
	Value json.RawMessage `json:"value"`
}

func (v axValue) String() (text string) {
	if json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}

type axTree struct {
	Nodes []axNode `json:"nodes"`
}

var getTree = cdp.Command[accessibility.GetFullAXTreeParams, axTree]{Method: accessibility.CommandGetFullAXTree}

// observe reads every frame's accessibility tree and every process's layout, side by side.
func (p *Page) observe(ctx context.Context) (*observation, error) {
	frames, err := p.frames(ctx)
	if err != nil {
		return nil, err
	}
	size, ratio, err := p.tab.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	var (
		reading   sync.WaitGroup
		snapshots sync.Map
		trees     = make([]axTree, len(frames))
		owners    = make([]cdp.BackendNodeID, len(frames))
		errs      = make([]error, len(frames))
	)
	for i, f := range frames {
		reading.Go(func() {
			trees[i], errs[i] = cdp.Call(ctx, f.Session, getTree, accessibility.GetFullAXTreeParams{FrameID: cdp.FrameID(f.FrameID)})
		})
		if f.parent != nil {
			reading.Go(func() { owners[i], _ = f.ownerNode(ctx) }) // a frame that has lost it is left out below
		}
	}
	err = cdpclient.Each(p.tab.Sessions(), func(s *cdpclient.Session) error {
		snapshot, err := cdp.Call(ctx, s, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}})
		snapshots.Store(s, snapshot)
		return err
	})
	reading.Wait()
	if err := cmp.Or(err, errs[0]); err != nil {
		return nil, err
	}
	seen := &observation{url: frames[0].url, tag: frames[0].tag, frames: frames, viewport: Box{Width: int(size.X), Height: int(size.Y)}}
	snapshotOf := func(f *frame) domsnapshot.CaptureSnapshotResult {
		stored, _ := snapshots.Load(f.Session)
		snapshot, _ := stored.(domsnapshot.CaptureSnapshotResult) // a frame that is still joining has none
		return snapshot
	}
	for i, f := range frames {
		if f.parent != nil {
			f.position = f.parent.positionOf(indexOf(snapshotOf(f.parent), owners[i]))
		}
		// A frame that is hidden, or has just gone, has nothing to act on.
		axes, err := p.tab.ToTab(ctx, f.Session, f.FrameID, cdpclient.Point{}, cdpclient.Point{X: 1, Y: 1})
		if fault.Is(err, fault.Timeout) {
			return nil, err
		}
		if err == nil && errs[i] == nil {
			seen.elements = append(seen.elements, fuse(f, trees[i].Nodes, layoutOf(snapshotOf(f), f.FrameID, ratio, axes))...)
		}
	}
	slices.SortFunc(seen.elements, func(a, b element) int { return slices.Compare(a.position, b.position) })
	return seen, nil
}

func (f *frame) positionOf(index int) []int { return append(slices.Clip(f.position), index) }

// fuse walks a frame's tree, and gives each node its box.
func fuse(f *frame, nodes []axNode, layout frameLayout) (elements []element) {
	byID := make(map[string]*axNode, len(nodes))
	for i := range nodes {
		byID[nodes[i].ID] = &nodes[i]
	}
	// visit returns the text below a node, which names an element that has a click listener and no role.
	var visit func(node *axNode, inNamed bool) (text string)
	visit = func(node *axNode, inNamed bool) string {
		at := -1
		placed, isPlaced := layout[node.Node]
		role := cmp.Or(chromeRoles[node.Role.Value], node.Role.Value)
		if isPlaced && (!node.Ignored || placed.clickable || placed.isCanvas) && (role != "text" || !inNamed && strings.TrimSpace(node.Name.Value) != "") {
			at, elements = len(elements), append(elements, newElement(f, node, role, placed))
			inNamed = inNamed || elements[at].tier == tierTarget || role == "heading"
		}
		var text string
		if role == "text" {
			text = node.Name.Value
		}
		for _, id := range node.Children {
			if child := byID[id]; child != nil && role != "text" && !placed.isField {
				if below := visit(child, inNamed); len(text) < 80 {
					text += " " + below
				}
			}
		}
		isTarget := func(e element) bool { return e.tier == tierTarget }
		if at >= 0 && placed.clickable && elements[at].tier != tierTarget && !slices.ContainsFunc(elements[at+1:], isTarget) {
			e := &elements[at]
			e.tier, e.Role, e.Name = tierTarget, "clickable", cmp.Or(e.Name, strings.Join(strings.Fields(text), " "))
			e.Purpose = purposeOf(e.Item, placed)
		}
		return text
	}
	if len(nodes) > 0 {
		visit(&nodes[0], false)
	}
	// Chrome leaves a canvas with no label out of the tree, and that is what a game's is.
	for node, placed := range layout {
		if placed.isCanvas && !slices.ContainsFunc(elements, func(e element) bool { return e.node == node }) {
			elements = append(elements, newElement(f, &axNode{Node: node}, "canvas", placed))
		}
	}
	return elements
}

const maxName = 500

func newElement(f *frame, node *axNode, role string, placed placement) element {
	name := strings.TrimSpace(node.Name.Value)
	if len(name) > maxName {
		name = strings.ToValidUTF8(name[:maxName], "") + "…"
	}
	e := element{
		Item: Item{ID: f.id(node.Node), Role: role, Name: name, Box: placed.box, Enabled: true},
		tier: tierOther, frame: f, node: node.Node, position: f.positionOf(placed.index),
	}
	if f.parent != nil {
		e.Frame = redact.URLs(f.url)
	}
	isEditable := false
	for _, property := range node.Properties {
		isSet := len(property.Value.Value) > 0 && strings.Trim(string(property.Value.Value), `"`) != "false"
		isEditable = isEditable || property.Name == "editable" && placed.isEditableRoot
		e.Enabled = e.Enabled && (property.Name != "disabled" || !isSet)
		if isSet && slices.Contains(states, property.Name) {
			e.State = append(e.State, property.Name)
		}
	}
	switch {
	case placed.isCanvas:
		e.tier, e.Role = tierTarget, "canvas"
	case isEditable && role == "generic":
		e.tier, e.Role = tierTarget, "textbox"
	case slices.Contains(targetRoles, role):
		e.tier = tierTarget
	case slices.Contains(textRoles, role) && name != "":
		e.tier = tierText
	}
	if e.tier == tierTarget {
		e.Purpose = purposeOf(e.Item, placed)
		if placed.inputType != "password" && node.Value.Value != nil {
			e.Value = node.Value.String()
		}
	}
	return e
}
