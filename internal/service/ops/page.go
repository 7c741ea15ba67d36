package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/redact"
	"github.com/copse-debug/copse-debug/internal/dom"
)

func init() { declarations = append(declarations, pageOps) }

type byName struct {
	Role string `json:"role,omitempty" help:"an element's role, such as button, in place of an id"`
	Name string `json:"name,omitempty" help:"its name, or a part that only it has; it is waited for"`
}

type elementArgs struct {
	ID string `json:"id,omitempty" arg:"[ID]" complete:"element" help:"an id from browser_observe"`
	byName
}

func (in elementArgs) target() dom.Target { return dom.Target{ID: in.ID, Role: in.Role, Name: in.Name} }

func (in elementArgs) check() error { return in.target().Check() }

type verifyArgs struct {
	elementArgs
	Action string `json:"action" arg:"click|fill|hover|select|key" enum:"click,fill,hover,select,key" help:"what to do with it"`
}

type actArgs struct {
	verifyArgs
	Text    *string `json:"text,omitzero" arg:"[TEXT]" help:"the text to fill in, the option to select or the key to press"`
	TextEnv string  `json:"textEnv,omitempty" help:"take the text from this environment variable, and mask it from then on"`
}

func (in actArgs) check() error {
	if hasText := in.Text != nil || in.TextEnv != ""; hasText == (in.Action == "click" || in.Action == "hover") {
		return fault.New(fault.Usage, "fill, select and key take a text, or --text-env NAME; click and hover take none")
	}
	return in.elementArgs.check()
}

func act(s *copse.Session, ctx context.Context, in actArgs) (copse.Acted, error) {
	text, isSet := os.LookupEnv(in.TextEnv)
	if in.Text != nil {
		text = *in.Text
	} else if in.TextEnv != "" && !isSet {
		return copse.Acted{}, unsetVariable(in.TextEnv)
	}
	if in.TextEnv != "" {
		s.Secrets().Add(text)
	}
	return s.Act(ctx, in.target(), in.Action, text)
}

type navigateArgs struct {
	URL string `json:"url" arg:"URL" help:"the address to open"`
}

// navigate launches a browser where Host.Launches allows it, and never takes over a tab that nobody chose.
func (h *Host) navigate(ctx context.Context, s *copse.Session, in navigateArgs) (copse.Navigated, error) {
	var err error
	if h.Launches && (s == nil || s.Tab.Life().Err() != nil) && copse.IsURL(in.URL) {
		_, err = h.connectTo(ctx, s, copse.Options{URL: "about:blank"})
	}
	if err == nil {
		s, err = h.connected(ctx)
	}
	if err != nil {
		return copse.Navigated{}, err
	}
	return s.Navigate(ctx, in.URL)
}

type usePageArgs struct {
	N int `json:"n" arg:"N" help:"a tab's number in list_tabs"`
}

func (h *Host) usePage(ctx context.Context, s *copse.Session, in usePageArgs) (copse.Status, error) {
	if in.N < 1 {
		return copse.Status{}, fault.New(fault.Usage, "tabs count from 1; list_tabs has their numbers")
	}
	if s == nil {
		return h.connectTo(ctx, s, copse.Options{Pick: in.N})
	}
	next, err := s.SwitchTab(ctx, copse.Options{Pick: in.N})
	if err == nil {
		err = h.adopt(next)
	}
	if err != nil {
		return copse.Status{}, err
	}
	next.Tab.Post("Page.bringToFront", nil)
	return next.Status(ctx)
}

type saveCookiesArgs struct {
	Path string `json:"path" arg:"PATH" path:"file" help:"the file to write, which only you can read"`
	All  bool   `json:"all,omitzero" help:"the cookies of every site, and not just the page's and the game's"`
}

type dialogArgs struct {
	Answer string `json:"answer" arg:"accept|dismiss" enum:"accept,dismiss" help:"the button to choose"`
	Text   string `json:"text,omitempty" arg:"[TEXT]" help:"the answer to a prompt"`
}

func pageOps() []*Op {
	looks := func(name, summary, example string) Op {
		return Op{Name: name, Group: Page, Summary: summary, Example: example, ReadOnly: true}
	}
	return []*Op{
		define(looks("browser_observe", "List what can be acted on in the page around the canvas", "--mode extract"),
			func(s *copse.Session, ctx context.Context, in dom.ObserveOptions) (dom.View, error) {
				return s.Page.Observe(ctx, in)
			}, (*text).view),
		define(looks("browser_find_targets", "List the page's elements by role and name", "--role button --name-includes log"),
			func(s *copse.Session, ctx context.Context, in dom.Filter) (dom.View, error) {
				return s.Page.FindTargets(ctx, in)
			}, (*text).view),
		define(looks("browser_get_selector_plan", "List Playwright selectors that match an element alone, the best first", ""),
			func(s *copse.Session, ctx context.Context, in elementArgs) (dom.Plan, error) {
				return s.Page.Plan(ctx, in.target())
			},
			func(w *text, plan dom.Plan) {
				for _, each := range plan.Items {
					w.line("%.2f  %-6s  %s", each.Score, each.Kind, each.Selector)
				}
			}),
		define(looks("browser_verify", "Check that an element is visible, enabled, not covered and of the right kind", ""),
			func(s *copse.Session, ctx context.Context, in verifyArgs) (dom.Verified, error) {
				return s.Page.Verify(ctx, in.target(), in.Action)
			},
			func(w *text, out dom.Verified) { w.line("%s is ready", out.Target) }),
		define(Op{Name: "browser_act", Group: Page, Summary: "Act on an element with real input, and report what changed", Needs: NeedsRunning},
			act, func(w *text, out copse.Acted) {
				if out.Acted == nil || out.Delta == nil {
					w.stop(out.Stop)
				} else {
					w.delta(*out.Delta)
				}
			}),
		define(looks("browser_delta", "Report what has changed in the page since the last observation", ""),
			func(s *copse.Session, ctx context.Context, _ none) (dom.Delta, error) { return s.Page.Delta(ctx) }, (*text).delta),
		onHost(Op{Name: "browser_navigate", Group: Page, Summary: "Open an address in the tab", Needs: NeedsNothing}, (*Host).navigate,
			func(w *text, out copse.Navigated) {
				if out.Paused == nil {
					w.line("%s  %s", out.Title, out.URL)
				} else {
					w.stop(out.Stop)
				}
			}),
		onHost(Op{Name: "browser_use_page", Group: Page, Summary: "Move to another tab, such as a pop-up; breakpoints are left behind", Needs: NeedsNothing}, (*Host).usePage, (*text).status),
		define(Op{Name: "browser_save_cookies", Group: Page, Summary: "Save the site's cookies and local storage, for --cookies"},
			func(s *copse.Session, ctx context.Context, in saveCookiesArgs) (dom.Saved, error) {
				return s.SaveCookies(ctx, in.Path, in.All)
			},
			func(w *text, out dom.Saved) {
				w.line("%d cookie(s) of %s in %s", out.Cookies, strings.Join(out.Domains, ", "), out.Path)
				w.when(len(out.Origins) > 0, "with the local storage of %s", strings.Join(out.Origins, ", "))
			}),
		define(Op{Name: "dialog", Group: Page, Summary: "Answer the page's alert, confirm or prompt", Needs: NeedsTab},
			func(s *copse.Session, ctx context.Context, in dialogArgs) (none, error) {
				return none{}, s.AnswerDialog(ctx, in.Answer == "accept", in.Text)
			}, func(w *text, _ none) { w.line("answered") }),
	}
}

func itemText(item dom.Item) string {
	line := fmt.Sprintf("%-11s %s", item.ID, item)
	if item.Value != "" {
		line += fmt.Sprintf(" = %q", item.Value)
	}
	notes := slices.Clone(item.State)
	if !item.Enabled {
		notes = append(notes, "disabled")
	}
	if item.Purpose != "" {
		notes = append(notes, item.Purpose)
	}
	if len(notes) > 0 {
		line += "  [" + strings.Join(notes, ", ") + "]"
	}
	return line
}

func (w *text) view(view dom.View) {
	w.line("%s", view.URL)
	for _, item := range view.Items {
		w.line("  %s", itemText(item))
	}
	for _, role := range slices.Sorted(maps.Keys(view.Omitted)) {
		w.line("  … %d more of the role %s (--budget shows more)", view.Omitted[role], role)
	}
}

func (w *text) delta(delta dom.Delta) {
	w.when(delta.Navigated, "now at %s", delta.URL)
	for i, items := range [][]dom.Item{delta.Appeared, delta.Changed, delta.Disappeared} {
		for _, item := range items {
			w.line("%c %s", "+~-"[i], itemText(item))
		}
	}
	w.when(len(delta.Appeared)+len(delta.Changed)+len(delta.Disappeared) == 0, "nothing changed")
	w.when(delta.Truncated, "… (truncated)")
}

// replayable names the target of a recorded step by role and name, since ids do not last, and has a password come from the environment.
func replayable(op *Op, args, result json.RawMessage, named variables) json.RawMessage {
	var given map[string]json.RawMessage
	var outcome dom.Verified
	if !op.takes("id") || op.Group != Page || jsonx.Unmarshal(args, &given) != nil || jsonx.Unmarshal(result, &outcome) != nil {
		return args
	}
	if outcome.Target.Name != "" {
		delete(given, "id")
		given["role"], given["name"] = jsonx.Must(outcome.Target.Role), jsonx.Must(outcome.Target.Name)
	}
	if text := jsonx.String(given["text"]); outcome.Secret && jsonx.String(given["action"]) == "fill" && text != "" && given["textEnv"] == nil && given[envKey] == nil {
		given["textEnv"] = jsonx.Must(named.nameFor(redact.Credential{Text: text}))
	}
	return jsonx.Must(given)
}
