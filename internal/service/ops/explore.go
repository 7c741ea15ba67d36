package ops

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/explore"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/script"
)

func init() { declarations = append(declarations, exploreOps) }

type exploreArgs struct {
	For       *Duration `json:"for,omitzero" help:"how long to play, in real time (default 20s); shortening the scripts may take as long again"`
	Seed      *int      `json:"seed,omitzero" help:"the seed of the play and of the first game (default: the game's own, or a random one)"`
	MaxErrors int       `json:"maxErrors,omitzero" help:"stop playing once this many errors are found"`
	Path      string    `json:"path,omitempty" path:"file" help:"write each script to a new file in this folder"`
	stepTimeout
}

func (in exploreArgs) check() error {
	switch {
	case in.For != nil && *in.For == 0:
		return fault.New(fault.Usage, "--for is how long to play, such as 30s, and 0 would play nothing")
	case in.MaxErrors < 0:
		return fault.New(fault.Usage, "--max-errors counts from 1")
	}
	return nil
}

type explored struct {
	explore.Result
	// Options are those of the launch that a script needs too.
	Options launchOptions `json:"options"`
	// Files has the file of each item.
	Files []string `json:"files,omitempty"`
}

type launchOptions struct {
	Viewport string `json:"viewport,omitempty"`
	Mobile   bool   `json:"mobile,omitzero"`
	FPS      int    `json:"fps,omitzero"`
	Engine   string `json:"engine,omitempty"`
	Cookies  string `json:"cookies,omitempty"`
}

// ExploreDriver plays one of explore's games.
func ExploreDriver(s *copse.Session) explore.Driver {
	return &driver{host: HostOn(s), timeout: DefaultTimeout}
}

func (h *Host) explore(ctx context.Context, s *copse.Session, in exploreArgs) (explored, error) {
	game := h.options.Load()
	if s == nil && !game.Launches() {
		return explored{}, explore.ErrOwnTab
	}
	if in.Path != "" {
		if err := os.MkdirAll(in.Path, 0o755); err != nil {
			return explored{}, fault.New(fault.Usage, "--path: %v", err)
		}
	}
	timeout := cmp.Or(in.driverOn(h).timeout, math.MaxInt64)
	connecting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s, err := h.connected(connecting)
	if err != nil {
		return explored{}, err
	}
	out := explored{Options: launchOptions{game.Viewport, game.Mobile, game.FPS, game.Engine, game.Cookies}}
	out.Result, err = explore.Run(ctx, s, ExploreDriver, explore.Options{
		For: cmp.Or(in.For, new(Duration)).Std(), Seed: in.Seed, MaxErrors: in.MaxErrors, Timeout: timeout, Notice: s.Game.Progress,
	})
	if in.Path != "" {
		err = cmp.Or(err, out.save(s, in.Path))
	}
	if count := len(out.Items) + len(out.BootErrors); err == nil && count > 0 {
		err = fault.New(fault.Failed, "the game has %d error(s)", count)
	}
	if err != nil {
		return out, fault.From(err).With(out)
	}
	return out, nil
}

func (out *explored) save(s *copse.Session, folder string) error {
	for _, item := range out.Items {
		content := redactResult(s, []byte(scriptText(item.Script)+"\n"))
		path, err := writeNewFile(folder, fmt.Sprintf("explore-%d", out.Seed), content)
		if err != nil {
			return fault.New(fault.Failed, "--path: %v", err)
		}
		out.Files = append(out.Files, path)
	}
	return nil
}

// writeNewFile takes the first number that is free, since the folder may hold scripts that somebody has kept.
func writeNewFile(folder, stem string, content []byte) (string, error) {
	for n := 1; ; n++ {
		path := filepath.Join(folder, fmt.Sprintf("%s-%d.json", stem, n))
		if _, missing := os.Lstat(path); missing != nil {
			return path, os.WriteFile(path, content, 0o644)
		}
	}
}

// scriptText has a line for each step.
func scriptText(s script.Script) string {
	var steps []string
	for _, step := range s.Steps {
		steps = append(steps, "  "+string(jsonx.Must(step)))
	}
	return fmt.Sprintf("{\"name\":%s,\"seed\":%s,\"steps\":[\n%s]}", jsonx.Must(s.Name), jsonx.Must(s.Seed), strings.Join(steps, ",\n"))
}

func (o launchOptions) flags() string {
	var flags []string
	add := func(isSet bool, format string, args ...any) {
		if isSet {
			flags = append(flags, fmt.Sprintf(format, args...))
		}
	}
	add(o.Viewport != "", "--viewport %s", o.Viewport)
	add(o.Mobile, "--mobile")
	add(o.FPS != 0, "--fps %d", o.FPS)
	add(o.Engine != "", "--engine %s", o.Engine)
	add(o.Cookies != "", "--cookies %q", o.Cookies)
	return strings.Join(flags, " ")
}

func (w *text) gameError(heading string, e explore.Error) {
	w.block("", heading+e.Text)
	for frame := range strings.Lines(e.Stack) {
		w.line("  at %s", strings.TrimSpace(frame))
	}
}

func (w *text) explored(out explored) {
	for _, e := range out.BootErrors {
		w.gameError("at boot: ", e)
		w.line("")
	}
	for i, item := range out.Items {
		w.gameError(fmt.Sprintf("%d. ", i+1), item.Error)
		switch {
		case item.Verified:
			w.line("This script fails the same way:")
		case item.Differed != "":
			w.block("", "This script led there, but went otherwise when it was run again: "+item.Differed)
		default:
			w.line("This script led there, and has not been run again:")
		}
		w.block("", scriptText(item.Script))
		if i < len(out.Files) {
			w.line("saved as %s", out.Files[i])
		}
		w.line("")
	}
	w.when(len(out.Items) > 0 && out.Options.flags() != "", "run needs the same %s", out.Options.flags())
	w.when(out.Games > 0, "%d action(s) in %d game(s) on %d screen(s), with --seed %d", out.Actions, out.Games, out.Screens, out.Seed)
	w.when(out.Games > 0 && len(out.Items)+len(out.BootErrors) == 0, "no errors")
	w.uncontrolled(out.Uncontrolled)
}

func exploreOps() []*Op {
	return []*Op{
		onHost(Op{Name: "explore", Group: Scripts, Summary: "Play fresh copies of a launched game at random, and return a short script for each error; fails if there is any",
			Example: "--for 1m --path found", Needs: NeedsNothing, rendersFailure: true, KeepsFindings: true}, (*Host).explore, (*text).explored),
	}
}
