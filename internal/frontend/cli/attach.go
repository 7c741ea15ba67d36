package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/bridge"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/jsonx"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
)

func (a *App) attachName() string { return cmp.Or(a.target.name, share.DefaultName) }

// build tells this executable from another of the same version, as after a go install from a clone.
func (a *App) build() string {
	path, _ := os.Executable() // then the version alone has to do
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(a.version(), " ", info.Size())
	}
	return a.version()
}

// dial joins the shared attach, and replaces a holder of another build. The error is
// share.ErrNotRunning if there is none, unless the user named one: then no other game will do.
func (a *App) dial(ctx context.Context, role ops.Role) (*share.Client, error) {
	greeting := share.Greeting{Build: a.build(), Role: role}
	holder, err := share.Dial(ctx, a.attachName(), greeting)
	if errors.Is(err, share.ErrNotRunning) && a.target.name != "" {
		return nil, fault.New(fault.NoBrowser, "no shared attach is named %q; start it with: copse-debug attach --name %[1]s", a.target.name).Suggest(share.Names()...)
	}
	// A launched browser, a pause and other clients' sessions would end with their holder, so then it stays.
	if err != nil || holder.Holder.Build == greeting.Build || holder.Holder.Reconnect == nil || holder.Holder.Busy {
		return holder, err
	}
	a.out.notice("replacing the shared attach, which another version of copse-debug started")
	breakpoints, _ := ops.Do[bridge.List[json.RawMessage]](ctx, holder, "breakpoints", nil) // a closed tab has none
	if err := holder.Quit(ctx); err != nil {
		return nil, err
	}
	if err := a.startHolder(ctx, holder.Holder.Reconnect); err != nil {
		return nil, err
	}
	holder, err = share.Dial(ctx, a.attachName(), greeting)
	if err == nil && len(breakpoints.Items) > 0 {
		_, err = ops.Do[struct{}](ctx, holder, "restore_breakpoints", ops.Args{"items": breakpoints.Items})
	}
	return holder, err
}

// holderOrders are what a holder is started with. They go through a pipe, since a URL may hold a token that ps would show.
type holderOrders struct {
	Name    string          `json:"name"`
	Connect json.RawMessage `json:"connect"`
	Timeout ops.Duration    `json:"timeout"`
}

const noticePrefix = "notice "

// startHolder returns when the background process is connected and listening.
func (a *App) startHolder(ctx context.Context, connect json.RawMessage) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	timeout, _ := a.target.timeout()
	holder := exec.Command(self, "keep-attach") //nolint:noctx // it outlives this process
	holder.SysProcAttr, holder.Dir = share.Detached(), os.TempDir()
	orders, ordersErr := holder.StdinPipe()
	answers, answersErr := holder.StdoutPipe()
	if err := cmp.Or(ordersErr, answersErr, holder.Start()); err != nil {
		return err
	}
	go func() { _, _ = holder.Process.Wait() }() // a front end that runs for long must not collect zombies
	// Until the holder is ready, the end of its input tells it that the user has given up.
	defer orders.Close()
	defer answers.Close()
	defer context.AfterFunc(ctx, func() { _ = orders.Close() })()
	if _, err := fmt.Fprintf(orders, "%s\n", jsonx.Must(holderOrders{a.attachName(), connect, timeout})); err != nil {
		return err
	}
	for lines := bufio.NewScanner(answers); lines.Scan(); {
		if notice, ok := strings.CutPrefix(lines.Text(), noticePrefix); ok {
			a.out.notice(notice)
		} else if failure := ops.FailureOf(lines.Bytes()); failure != nil {
			return failure
		} else {
			return nil
		}
	}
	return cmp.Or(context.Cause(ctx), error(fault.New(fault.Failed, "the background process ended before it was ready")))
}

func (a *App) holderCommand() *cobra.Command {
	return &cobra.Command{Use: "keep-attach", Hidden: true, RunE: func(command *cobra.Command, _ []string) error {
		input := bufio.NewReader(command.InOrStdin())
		line, _ := input.ReadBytes('\n') // a short read is no JSON
		var orders holderOrders
		var options copse.Options
		if jsonx.Unmarshal(line, &orders) != nil || jsonx.Unmarshal(orders.Connect, &options) != nil {
			return fault.New(fault.Usage, "keep-attach is the background half of attach; run that")
		}
		listener, err := share.Listen(command.Context(), orders.Name)
		if err != nil {
			return err
		}
		defer listener.Close()
		host := ops.NewHost(options)
		host.Stays = true
		defer host.Close()
		starting, giveUp := context.WithCancel(command.Context())
		defer giveUp()
		go func() {
			_, _ = io.Copy(io.Discard, input)
			giveUp()
		}()
		host.On(func(event ops.Event) {
			if event.Type == "notice" && starting.Err() == nil {
				a.out.write(a.out.stdout, noticePrefix+plain.Line(event.Text)+"\n")
			}
		})
		if _, err := ops.Do[struct{}](starting, host, "connect", ops.Args{ops.TimeoutKey: orders.Timeout}); err != nil {
			return err
		}
		giveUp()
		a.finish(nil, ops.Result(nil, nil))
		// A write to a client that has just left raises SIGPIPE, which must not end the attach for the others.
		signal.Reset(syscall.SIGPIPE)
		share.Hold(command.Context(), listener, host, a.build())
		return nil
	}}
}

func (a *App) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach [URL]", Short: "Start the shared attach, which later commands, the UI, MCP and DAP all use", Args: cobra.MaximumNArgs(1),
		Example: "  copse-debug attach --match shop\n  copse-debug attach --demo --name demo",
		RunE: func(command *cobra.Command, words []string) error {
			ctx := command.Context()
			a.target.takeURL(words)
			options, err := a.connectOptions()
			if err != nil {
				return err
			}
			holder, err := share.Dial(ctx, a.attachName(), share.Greeting{Build: a.build()})
			if errors.Is(err, share.ErrNotRunning) {
				err = a.startHolder(ctx, jsonx.Must(options))
			} else if err == nil {
				holder.Close()
				err = a.redirect(ctx, options)
			}
			if err != nil {
				return err
			}
			return a.printStatus(ctx)
		},
	}
}

// redirect points a running holder at the game that the flags choose, or connects it again if its tab is gone.
func (a *App) redirect(ctx context.Context, options copse.Options) error {
	holder, err := a.dial(ctx, ops.Role{})
	if err != nil {
		return err
	}
	defer holder.Close()
	args := ops.Args{}
	if !a.target.usesShared() {
		err = jsonx.Unmarshal(jsonx.Must(options), &args)
	}
	args[ops.TimeoutKey], _ = a.target.timeout()
	if err == nil {
		_, err = ops.Do[struct{}](ctx, holder, "connect", args)
	}
	return err
}

type attachStatus struct {
	Name string `json:"name"`
	PID  int    `json:"pid"`
	// Clients counts the terminal UIs, MCP servers and debug adapters on it.
	Clients int `json:"clients"`
	copse.Status
}

func (a *App) printStatus(ctx context.Context) error {
	holder, err := a.dial(ctx, ops.Role{})
	if errors.Is(err, share.ErrNotRunning) {
		return share.ErrNotRunning.Suggest(share.Names()...)
	}
	if err != nil {
		return err
	}
	defer holder.Close()
	status, err := ops.Do[copse.Status](ctx, holder, "info", nil)
	if err != nil {
		return err
	}
	if a.out.isText() {
		a.out.write(a.out.stdout, fmt.Sprintf("shared attach %q, process %d, %d client(s)\n", a.attachName(), holder.Holder.PID, holder.Holder.Clients))
	}
	info, err := ops.Find("info")
	a.finish(info, ops.Result(attachStatus{a.attachName(), holder.Holder.PID, holder.Holder.Clients, status}, nil))
	return err
}

func (a *App) statusCommand() *cobra.Command {
	return &cobra.Command{Use: "status", Short: "Say what the shared attach is on", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.printStatus(command.Context()) }}
}

func (a *App) detachCommand() *cobra.Command {
	return &cobra.Command{Use: "detach", Short: "Resume the game and end the shared attach", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, cancel := a.target.bound(command.Context())
			defer cancel()
			holder, err := share.Dial(ctx, a.attachName(), share.Greeting{Build: a.build()})
			if err == nil {
				err = holder.Quit(ctx)
			}
			if err != nil && !errors.Is(err, share.ErrNotRunning) {
				return err
			}
			if a.out.isText() {
				a.out.write(a.out.stdout, map[bool]string{true: "detached\n", false: "no shared attach was running\n"}[err == nil])
			} else {
				a.finish(nil, ops.Result(map[string]bool{"detached": err == nil}, nil))
			}
			return nil
		}}
}
