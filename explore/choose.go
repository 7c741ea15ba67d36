package explore

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/script"
)

// A view is what a player can do at one moment.
type view struct {
	// screen is the same for views with the same kinds of button.
	screen  string
	buttons []string
}

var numbering = regexp.MustCompile(`\[\d+\]|\d+`)

// kindOf is the same for the cells of a board and the rows of a list.
func kindOf(ref string) string { return numbering.ReplaceAllString(ref, "") }

func viewOf(buttons []string) view {
	var kinds []string
	for _, ref := range buttons {
		kinds = append(kinds, kindOf(ref))
	}
	slices.Sort(kinds)
	return view{strings.Join(slices.Compact(kinds), "\n"), buttons}
}

// effectOf is the same for changes that differ only in numbers, and "" for none.
func effectOf(changed bridge.Changes) string {
	var parts []string
	for i, nodes := range [][]bridge.Node{changed.Appeared, changed.Disappeared, changed.Activated, changed.Deactivated} {
		for _, node := range nodes {
			parts = append(parts, "+-><"[i:i+1]+kindOf(node.Ref))
		}
	}
	for _, label := range changed.LabelChanged {
		parts = append(parts, kindOf(label.Ref+"="+label.To))
	}
	for _, moved := range changed.Moved {
		parts = append(parts, kindOf(moved.Ref))
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), "\n")
}

// An option is a kind of move: the press of a kind of button, or a tap, drag, key or wait on one screen.
type option struct{ op, subject string }

// A record is what has come of an option.
type record struct {
	tries, effects int
	// stale counts the tries since the last that did something new.
	stale int
	// exits counts the games that it has ended.
	exits int
	// leadsTo is the other screen that it last opened.
	leadsTo *string
}

// A chooser picks moves, and remembers from game to game what has come of them.
type chooser struct {
	visits  map[string]int
	effects map[string]bool
	records map[option]*record

	random *rand.Rand
	// tastes differ from game to game, so that some go deep: a game that is fond of Restart does not.
	tastes map[option]float64
	// last is the record of the last move, which was made on the screen from.
	last *record
	from string
}

func newChooser() *chooser {
	return &chooser{visits: map[string]int{}, effects: map[string]bool{}, records: map[option]*record{}}
}

func (c *chooser) beginGame(random *rand.Rand) {
	c.random, c.tastes, c.last = random, map[option]float64{}, nil
}

// arrive reports whether the screen is a new one.
func (c *chooser) arrive(v view) bool {
	if c.last != nil && v.screen != c.from {
		c.last.leadsTo = &v.screen
	}
	c.from = v.screen
	c.visits[v.screen]++
	return c.visits[v.screen] == 1
}

// learn takes what came of the last move, and reports whether that was new.
func (c *chooser) learn(effect string, endedGame bool) bool {
	isNew := effect != "" && !c.effects[effect]
	c.effects[effect] = true
	c.last.tries++
	c.last.stale++
	if effect != "" {
		c.last.effects++
	}
	if isNew {
		c.last.stale = 0
	}
	if endedGame {
		c.last.exits++
	}
	return isNew
}

// weight prefers what is untried or has lately done something new, what does anything at all, and what leads to a screen less seen.
func (c *chooser) weight(o option) float64 {
	if c.records[o] == nil {
		c.records[o] = &record{}
	}
	r := c.records[o]
	if r.tries == 0 && o.op == "press" {
		return 100
	}
	if c.tastes[o] == 0 {
		c.tastes[o] = []float64{0.2, 1, 1, 3}[c.random.IntN(4)]
	}
	weight := c.tastes[o] * (1 + 6/float64(1+r.stale)) * (0.1 + float64(1+r.effects)/float64(1+r.tries)) / float64(1+50*r.exits)
	if r.leadsTo != nil {
		weight *= min(max(float64(c.visits[c.from])/float64(c.visits[*r.leadsTo]), 0.25), 4) / 2
	}
	if o.op != "press" {
		weight /= 3
	}
	return weight
}

var keys = []string{"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter", "Escape", "w", "a", "s", "d"}

func (c *chooser) choose(v view, somewhere func() point) move {
	options := []option{{"tap", v.screen}, {"drag", v.screen}, {"key", v.screen}, {"advance", v.screen}}
	alike := map[string][]string{}
	for _, ref := range v.buttons {
		kind := kindOf(ref)
		if alike[kind] == nil {
			options = append(options, option{"press", kind})
		}
		alike[kind] = append(alike[kind], ref)
	}
	var chosen option
	total := 0.0
	for _, o := range options {
		weight := c.weight(o)
		if o.op == "press" {
			weight *= math.Sqrt(float64(len(alike[o.subject]))) // a board gets more presses than one button
		}
		total += weight
		if c.random.Float64()*total < weight {
			chosen = o
		}
	}
	c.last = c.records[chosen]
	switch chosen.op {
	case "press":
		refs := alike[chosen.subject]
		return pressing(refs[c.random.IntN(len(refs))])
	case "tap":
		at := somewhere()
		return move{"tap", script.Args{"x": at.x, "y": at.y}}
	case "drag":
		return move{"drag", script.Args{"from": somewhere().String(), "to": somewhere().String()}}
	case "key":
		return move{"key", script.Args{"key": keys[c.random.IntN(len(keys))], "hold": 100 << c.random.IntN(3)}}
	}
	return waiting(15 << c.random.IntN(5))
}
