package explore_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/driver"
	"github.com/copse-debug/copse-debug/explore"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	. "github.com/copse-debug/copse-debug/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

// launch opens a game whose script has on(name, handler), which adds a button.
func launch(t *testing.T, source string) *copse.Session {
	site := StandIn.Serve(t, Script(`kit.scene('Game', (canvas) => {
  let x = -500;
  const on = (name, handler) => kit.button(canvas, name, { x: (x += 120) }).on('click', handler);
`+source+"});"))
	site.Put(Files{"away.html": "<script>throw new Error('not the game')</script>"})
	return Launch(t, copse.Options{URL: site.URL + "/", Viewport: "480x320"})
}

func until(count int) explore.Options {
	return explore.Options{Seed: new(1), For: Patience, MaxErrors: count}
}

// summary has a line for each finding: its level, whether it was verified, and its presses and dialogs.
func summary(found explore.Result) (lines []string) {
	for _, item := range found.Items {
		line := fmt.Sprint(item.Error.Level, " ", item.Verified, item.Differed)
		for _, step := range item.Script.Steps {
			if step.Op != "advance" {
				line += ", " + step.String()
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestAnErrorBehindAnotherGetsAScriptOfItsOwn(t *testing.T) {
	session := launch(t, `
let count = 0;
on('Load', () => console.error('slot ' + ++count + ' is empty'));
const jam = () => new Error('jammed');
on('Fire', () => count > 0 && console.error(jam()));`)
	Ready(t, session)
	found := Must(driver.Explore(Context(t), session, until(2)))(t)
	Equal(t, "the findings", summary(found), []string{"error true, press Canvas/Load", "error true, press Canvas/Load, press Canvas/Fire"})
	jammed := found.Items[1].Error
	Equal(t, "a logged Error is placed where it was made", jammed.Text+strings.Split(jammed.Stack, "\n")[0], "Error: jammed"+"jam ("+jammed.At+")")
	Equal(t, "the session's own game", Must(session.Logs(Context(t), copse.LogFilter{Level: "error"}))(t).Items, nil)
}

func TestDialogsPopUpsAndOtherPagesAreGotPast(t *testing.T) {
	session := launch(t, `
let isSure = false;
on('Away', () => { location.href = 'away.html'; });
on('PopUp', () => window.open('away.html'));
on('Ask', () => { isSure = confirm('Sure?') && confirm('Really?'); });
on('Go', () => { if (isSure) throw new Error('too sure'); });`)
	found := Must(driver.Explore(Context(t), session, until(1)))(t)
	Equal(t, "the findings", summary(found), []string{"pageerror true, press Canvas/Ask, dialog, dialog, press Canvas/Go"})
	Equal(t, "a game that left was started again", found.Games > 1, true)
}

func TestAHangIsAFinding(t *testing.T) {
	ctx, cancel := context.WithCancel(Context(t))
	defer cancel()
	options := until(1)
	explore.SetHangTime(t, time.Second)
	options.Notice = func(text string) {
		if text == "found the game stopped answering" {
			cancel() // each further run would wait for it again
		}
	}
	found, err := driver.Explore(ctx, launch(t, `on('Spin', () => { for (;;); });`), options)
	Equal(t, "it was cancelled", errors.Is(err, context.Canceled), true)
	Equal(t, "the level", found.Items[0].Error.Level, explore.LevelHang)
}

func TestACrashIsAFinding(t *testing.T) {
	crashing := func(s *copse.Session) explore.Driver {
		s.On(func(event copse.Event) {
			if event.Text == "crash now" {
				go s.Tab.Post("Page.crash", nil)
			}
		})
		return ops.ExploreDriver(s)
	}
	found := Must(explore.Run(Context(t), launch(t, `on('Boom', () => { console.log('crash now'); for (;;); });`), crashing, until(1)))(t)
	Equal(t, "the findings", summary(found), []string{"crash true, press Canvas/Boom"})
}

func TestErrorsAtBootAreKeptApart(t *testing.T) {
	site := StandIn.Serve(t, Script(""))
	site.Put(Files{"cocos-js/kit.js": "console.error('no config')"})
	found := Must(driver.Explore(Context(t), Launch(t, copse.Options{URL: site.URL + "/"}), explore.Options{For: time.Millisecond}))(t)
	Equal(t, "the findings", len(found.Items), 0)
	Equal(t, "the errors at boot", fmt.Sprint(len(found.BootErrors), found.BootErrors[0].Text), "1no config")
}

func TestTheUsersOwnTabIsRefused(t *testing.T) {
	Refused(t, Err(driver.Explore(Context(t), Demo(t).Connect(t), explore.Options{})), fault.Usage, "tab of your own")
}
