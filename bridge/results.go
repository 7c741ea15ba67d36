package bridge

import (
	"encoding/json"

	"github.com/copse-debug/copse-debug/cdpclient"
)

// Node describes a node. What has its default is left out.
type Node struct {
	Ref string `json:"ref"`
	// Active is false if the node or a parent is inactive.
	Active       *bool         `json:"active,omitzero"`
	Button       bool          `json:"button,omitzero"`
	Interactable *bool         `json:"interactable,omitzero"`
	Click        []Click       `json:"click,omitempty"`
	Label        *string       `json:"label,omitzero"`
	CodeHandlers []CodeHandler `json:"codeHandlers,omitempty"`
	Components   []string      `json:"components,omitempty"`
	// Children is counted by Game.Children only.
	Children int `json:"children,omitzero"`
}

// Click is a click event wired in the editor.
type Click struct {
	Target    string `json:"target,omitempty"`
	Component string `json:"component"`
	Handler   string `json:"handler"`
	Data      string `json:"data,omitempty"`
}

// CodeHandler is a listener that the game added in code.
type CodeHandler struct {
	Type string `json:"type"`
	Fn   string `json:"fn,omitempty"`
}

// List is the result of an operation that lists.
type List[T any] struct {
	Ref       string `json:"ref,omitempty"`
	Items     []T    `json:"items"`
	Total     int    `json:"total,omitzero"`
	Truncated bool   `json:"truncated,omitzero"`
}

// Answer is yes, no or unsure. In JSON it is true, false or "unsure".
type Answer string

// The answers.
const (
	Yes    Answer = "true"
	No     Answer = "false"
	Unsure Answer = `"unsure"`
)

// MarshalJSON implements json.Marshaler.
func (a Answer) MarshalJSON() ([]byte, error) {
	if a == "" {
		return []byte("null"), nil
	}
	return []byte(a), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Answer) UnmarshalJSON(data []byte) error {
	*a = Answer(data)
	return nil
}

// Button is a node that can be pressed. Its Label is the first text on it or its children.
type Button struct {
	Node
	Reachable Answer `json:"reachable"`
	BlockedBy string `json:"blockedBy,omitempty"`
	Why       string `json:"why,omitempty"`
	Visible   *bool  `json:"visible,omitzero"`
}

// Scan is a first look at a scene.
type Scan struct {
	Engine  string `json:"engine"`
	Version string `json:"version"`
	Scene   string `json:"scene"`
	Counts  struct {
		Nodes   int `json:"nodes"`
		Active  int `json:"active"`
		Buttons int `json:"buttons"`
		Labels  int `json:"labels"`
	} `json:"counts"`
	Buttons   []Button `json:"buttons"`
	Labels    []Node   `json:"labels"`
	Truncated bool     `json:"truncated,omitzero"`
}

// Member is a component of a node, or a field, accessor or method of an object.
type Member struct {
	Sel     string `json:"sel"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Engine  bool   `json:"engine,omitzero"`
	Type    string `json:"type,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Place is set on a module's name that a search has found.
	Place
}

// Place is a position in a source, counted from 1.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	Col  int    `json:"col,omitzero"`
}

// Value is a value of the game's. What JSON cannot hold is an object with a $type.
type Value struct {
	Ref       string          `json:"ref,omitempty"`
	Value     json.RawMessage `json:"value,omitzero"`
	Truncated bool            `json:"truncated,omitzero"`
}

// Reach says whether a real touch at a node's centre would reach it.
type Reach struct {
	Ref               string  `json:"ref"`
	Reachable         Answer  `json:"reachable"`
	ReachableFraction float64 `json:"reachableFraction"`
	Partial           bool    `json:"partial,omitzero"`
	BlockedBy         *string `json:"blockedBy"`
	OccludedBy        string  `json:"occludedBy,omitempty"`
	Visible           bool    `json:"visible"`
	Why               string  `json:"why,omitempty"`
	Via               string  `json:"via"`
	// At is where a press would touch it, in CSS pixels from the top left of the canvas, as Tap takes it.
	At *cdpclient.Point `json:"at,omitzero"`
	// AtInFrame is the same point, from the top left of the game's frame.
	AtInFrame *cdpclient.Point `json:"atInFrame,omitzero"`
}

// NodeState is where and how a node is shown.
type NodeState struct {
	Ref               string          `json:"ref"`
	Active            bool            `json:"active"`
	ActiveInHierarchy bool            `json:"activeInHierarchy"`
	Opacity           float64         `json:"opacity"`
	Scale             cdpclient.Point `json:"scale"`
	// WorldScale has the parents' scales applied, and Scale is the node's own.
	WorldScale cdpclient.Point `json:"worldScale"`
	WorldPos   cdpclient.Point `json:"worldPos"`
	Size       *struct {
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
	} `json:"size"`
}

// Changes is what differs between two states of a scene.
type Changes struct {
	Appeared     []Node        `json:"appeared"`
	Disappeared  []Node        `json:"disappeared"`
	Activated    []Node        `json:"activated"`
	Deactivated  []Node        `json:"deactivated"`
	LabelChanged []LabelChange `json:"labelChanged"`
	Moved        []Move        `json:"moved,omitempty"`
	Truncated    bool          `json:"truncated,omitzero"`
}

// Move is a node that has another parent, with the ref that it had.
type Move struct {
	Ref  string `json:"ref"`
	From string `json:"from"`
}

// LabelChange is a text that changed.
type LabelChange struct {
	Ref  string `json:"ref"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Drove lists the kinds of handler that a press ran. In JSON an empty one is "nothing".
type Drove []string

// MarshalJSON implements json.Marshaler.
func (d Drove) MarshalJSON() ([]byte, error) {
	if len(d) == 0 {
		return []byte(`"nothing"`), nil
	}
	return json.Marshal([]string(d))
}

// UnmarshalJSON implements json.Unmarshaler.
func (d *Drove) UnmarshalJSON(data []byte) error {
	if *d = (Drove{}); data[0] == '"' {
		return nil
	}
	return json.Unmarshal(data, (*[]string)(d))
}

// Effect is what an operation that ran the game's code did.
type Effect struct {
	Value
	// Fired counts the handlers of a press.
	Fired *int  `json:"fired,omitzero"`
	Drove Drove `json:"drove,omitzero"`
	// TakenBy is the node that got a real press in place of the one that was named.
	TakenBy string   `json:"takenBy,omitempty"`
	Changed *Changes `json:"changed,omitzero"`
	// Unsettled says what was still under way when the wait for changes gave up.
	Unsettled string `json:"unsettled,omitempty"`
	// Hidden says that the tab is in the background, where the game runs no frames.
	Hidden bool `json:"hidden,omitzero"`
	// Held says that a hold keeps the game from running frames.
	Held bool `json:"held,omitzero"`
	// Thrown has the text of each error that the code threw.
	Thrown []string `json:"thrown,omitempty"`
	// Began is when the code started to run, in milliseconds since 1970.
	Began float64 `json:"began,omitzero"`
	// Stack is that of an error which a call caught, so that the console never saw it.
	Stack string `json:"stack,omitempty"`
}
