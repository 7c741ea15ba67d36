package cdpclient

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/copse-debug/copse-debug/fault"
)

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Viewport is the size of the tab's viewport, and how many of the pixels of a picture or a DOM snapshot make one CSS pixel.
func (t *Tab) Viewport(ctx context.Context) (size Point, ratio float64, err error) {
	var metrics struct {
		Device struct {
			Width float64 `json:"clientWidth"`
		} `json:"layoutViewport"`
		CSS struct {
			Width  float64 `json:"clientWidth"`
			Height float64 `json:"clientHeight"`
		} `json:"cssLayoutViewport"`
	}
	err = t.Call(ctx, "Page.getLayoutMetrics", nil, &metrics)
	return Point{metrics.CSS.Width, metrics.CSS.Height}, max(metrics.Device.Width, 1) / max(metrics.CSS.Width, 1), err
}

// ToTab turns points in a frame's viewport into points in the tab's.
func (t *Tab) ToTab(ctx context.Context, s *Session, frameID string, points ...Point) ([]Point, error) {
	for frameID != t.TopFrameID() {
		if frameID == s.TargetID {
			s = s.parent // the frame's element is in the parent's process
		}
		owner, err := cdp.Call(ctx, s, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(frameID)})
		if err != nil {
			return nil, err
		}
		box, err := cdp.Call(ctx, s, dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: owner.BackendNodeID})
		if err != nil {
			return nil, err
		}
		// Width and Height are before any CSS transform, and the quads after.
		border, content, width, height := box.Model.Border, box.Model.Content, float64(max(box.Model.Width, 1)), float64(max(box.Model.Height, 1))
		moved := make([]Point, len(points))
		for i, p := range points {
			moved[i] = Point{
				content[0] + p.X*(border[2]-border[0])/width + p.Y*(border[6]-border[0])/height,
				content[1] + p.X*(border[3]-border[1])/width + p.Y*(border[7]-border[1])/height,
			}
		}
		if s == t.Session {
			return moved, nil
		}
		points, frameID = moved, s.TargetID
	}
	return points, nil
}

// Hover moves the mouse.
func (t *Tab) Hover(ctx context.Context, to Point) error {
	return t.mouse(ctx, input.DispatchMouseEventParams{Type: "mouseMoved"}, to)
}

// routingTime is how long a frame that has just appeared gets to become a target for input.
const routingTime = 2 * time.Second

// Approach moves the mouse to a point of a frame, and fails if the frame does not get it. Until a frame
// in another process has been drawn, Chrome sends its clicks to the page around it, and says nothing.
func (t *Tab) Approach(ctx context.Context, frame *Context, to Point) error {
	for start := time.Now(); frame.FrameID != t.TopFrameID(); {
		if err := t.Hover(ctx, to); err != nil {
			return err
		}
		hovered, err := frame.Evaluate(ctx, runtime.NewEvaluateArgs(`document.documentElement.matches("html:hover")`))
		if err != nil || string(hovered.Value) == "true" {
			return err
		}
		if time.Since(start) > routingTime {
			return fault.New(fault.Unreachable, "the mouse does not get to the frame there: something in the page around it is over it, or it is scrolled out of view")
		}
	}
	return nil
}

func (t *Tab) mouse(ctx context.Context, event input.DispatchMouseEventParams, at Point) error {
	event.X, event.Y = at.X, at.Y
	_, err := cdp.Call(ctx, t.Session, input.DispatchMouseEvent, event)
	return err
}

// Stroke presses at the first point, moves through the others and lets go,
// with the mouse or with a finger. One point is a click.
func (t *Tab) Stroke(ctx context.Context, finger bool, path ...Point) error {
	return t.PacedStroke(ctx, finger, path, func(int) {})
}

// PacedStroke is a Stroke that calls rest at each point, with its index.
func (t *Tab) PacedStroke(ctx context.Context, finger bool, path []Point, rest func(step int)) error {
	send := func(phase int, at Point) error {
		if !finger {
			event := []input.DispatchMouseEventParams{
				{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1},
				{Type: "mouseMoved", Button: "left", Buttons: 1},
				{Type: "mouseReleased", Button: "left", ClickCount: 1},
			}[phase]
			return t.mouse(ctx, event, at)
		}
		_, err := cdp.Call(ctx, t.Session, input.DispatchTouchEvent, input.DispatchTouchEventParams{
			Type:        []input.DispatchTouchEventType{"touchStart", "touchMove", "touchEnd"}[phase],
			TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}},
		})
		return err
	}
	const down, move, up = 0, 1, 2
	if !finger {
		// Chrome holds a move until the next frame unless another event follows, so its reply is not awaited.
		t.Post("Input.dispatchMouseEvent", input.DispatchMouseEventParams{Type: "mouseMoved", X: path[0].X, Y: path[0].Y})
	}
	err := send(down, path[0])
	for step, at := range path {
		if err == nil && step > 0 {
			err = send(move, at)
		}
		if err == nil {
			rest(step)
		}
	}
	// The button is let go whatever happened, also when time has run out while it was held.
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		err = context.Cause(ctx)
		ctx, cancel = context.WithTimeout(t.life, terminateWait)
		defer cancel()
	}
	if upErr := send(up, path[len(path)-1]); err == nil {
		err = upErr
	}
	return err
}

var (
	keyCodes = map[string]int64{
		"Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18, "Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34,
		"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "Meta": 91,
		"Semicolon": 186, "Equal": 187, "Comma": 188, "Minus": 189, "Period": 190, "Slash": 191, "Backquote": 192,
		"BracketLeft": 219, "Backslash": 220, "BracketRight": 221, "Quote": 222,
	}
	keyCharacters = map[string]string{
		"Space": " ", "Semicolon": ";", "Equal": "=", "Comma": ",", "Minus": "-", "Period": ".", "Slash": "/", "Backquote": "`",
		"BracketLeft": "[", "Backslash": `\`, "BracketRight": "]", "Quote": "'",
	}
	keyAliases   = map[string]string{"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown", "esc": "Escape", "return": "Enter", "ctrl": "Control"}
	keyModifiers = map[string]int64{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
)

// Key is a key with its modifiers.
type Key struct{ event input.DispatchKeyEventParams }

// ParseKey reads a character, a name such as ArrowLeft or F5, or a chord such as Control+a.
func ParseKey(chord string) (Key, error) {
	var modifiers int64
	for {
		first, rest, _ := strings.Cut(chord, "+")
		if first == "" || rest == "" {
			break
		}
		modifier := keyModifiers[namedKey(first).Key]
		if modifier == 0 {
			return Key{}, fault.New(fault.Usage, "%q is no modifier; use Control, Shift, Alt or Meta", first)
		}
		modifiers, chord = modifiers|modifier, rest
	}
	event := namedKey(chord)
	if event.Key == "" {
		return Key{}, fault.New(fault.Usage, "%q is no key; use one character, or a name such as ArrowLeft, Enter, Space, Escape or F5", chord)
	}
	event.Modifiers = modifiers
	if modifiers&^keyModifiers["Shift"] != 0 {
		event.Text = ""
	}
	return Key{event}, nil
}

func namedKey(name string) (event input.DispatchKeyEventParams) {
	if alias, ok := keyAliases[strings.ToLower(name)]; ok {
		name = alias
	}
	for code, number := range keyCodes {
		if character := keyCharacters[code]; strings.EqualFold(code, name) || name == character && name != "" {
			event = input.DispatchKeyEventParams{Key: code, Code: code, WindowsVirtualKeyCode: number, Text: character}
			switch {
			case character != "":
				event.Key = character
			case code == "Enter":
				event.Text = "\r"
			case keyModifiers[code] != 0:
				event.Code += "Left"
			}
			return event
		}
	}
	for n := range int64(12) {
		if code := fmt.Sprint("F", n+1); strings.EqualFold(code, name) {
			return input.DispatchKeyEventParams{Key: code, Code: code, WindowsVirtualKeyCode: 112 + n}
		}
	}
	if utf8.RuneCountInString(name) == 1 {
		event = input.DispatchKeyEventParams{Key: name, Text: name}
		switch upper := unicode.ToUpper([]rune(name)[0]); {
		case upper >= 'A' && upper <= 'Z':
			event.Code, event.WindowsVirtualKeyCode = "Key"+string(upper), int64(upper)
		case upper >= '0' && upper <= '9':
			event.Code, event.WindowsVirtualKeyCode = "Digit"+name, int64(upper)
		}
	}
	return event
}

// PressKey presses a key, calls held if it is not nil, and lets go.
func (t *Tab) PressKey(ctx context.Context, key Key, held func()) error {
	down, up := key.event, key.event
	down.Type, up.Type, up.Text = "keyDown", "keyUp", ""
	_, err := cdp.Call(ctx, t.Session, input.DispatchKeyEvent, down)
	if err == nil && held != nil {
		held()
	}
	if _, upErr := cdp.Call(ctx, t.Session, input.DispatchKeyEvent, up); err == nil {
		err = upErr
	}
	return err
}
