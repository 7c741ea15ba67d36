// Package cli is the command line: a command for each operation, and those that start the other front ends.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitNoGame      = 3
	exitInterrupted = 130
)

// App is one run of the command.
type App struct {
	// Version is set in release builds.
	Version string
	// RunUI runs the terminal UI until the user quits.
	RunUI func(context.Context, ops.Client) error

	out      output
	target   target
	status   int
	sessions ownSessions
	// args is the command line.
	args []string
}

// Main runs the command line, and returns the exit status.
func (a *App) Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// With SIGPIPE caught, a closed pipe is an error from a write, and the game is still resumed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	a.out = output{stdout: stdout, stderr: stderr}
	defer a.handleJobControl()()
	a.args = args
	root := a.rootCommand()
	root.SetArgs(ops.GuardNumbers(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	defer a.out.close()
	if err := root.ExecuteContext(ctx); err != nil {
		if _, known := errors.AsType[*fault.Error](err); !known && ctx.Err() == nil {
			// The flag parser quotes a word as GuardNumbers left it.
			err = fault.New(fault.Usage, "%s; see copse-debug --help", strings.ReplaceAll(strings.TrimSpace(err.Error()), `"\x00`, `"`))
		}
		a.finish(nil, ops.Result(nil, err))
	}
	return a.status
}

// finish prints a result, and sets the exit status by it.
func (a *App) finish(op *ops.Op, result json.RawMessage) {
	a.finishWithSource(op, result, copse.Listing{})
}

// sourceAtStop is read for people only.
func (a *App) sourceAtStop(ctx context.Context, client ops.Client, result json.RawMessage) copse.Listing {
	if !a.out.isText() {
		return copse.Listing{}
	}
	return ops.SourceAtStop(ctx, client, result)
}

func (a *App) finishWithSource(op *ops.Op, result json.RawMessage, source copse.Listing) {
	a.out.result(op, result, source)
	a.status = statusOf(ops.FailureOf(result))
}

func statusOf(failure *fault.Error) int {
	switch {
	case failure == nil:
		return exitDone
	case fault.Is(failure, fault.Usage, fault.BadScript):
		return exitUsage
	case fault.Is(failure, fault.NoBrowser, fault.NoTab, fault.AmbiguousTab, fault.NoEngine, fault.NoScene):
		return exitNoGame
	case failure.Reason == fault.Canceled:
		return exitInterrupted
	}
	return exitFailed
}

func (a *App) version() string {
	if info, ok := debug.ReadBuildInfo(); ok && a.Version == "" {
		return info.Main.Version
	}
	return a.Version
}

const frontEnds = "Front ends"

func (a *App) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "copse-debug",
		Short: "A debugger for Cocos Creator and PixiJS games",
		Long: "copse-debug stops a canvas game in a method named by its place in the scene, and drives the game on the same attach.\n\n" +
			"Without a URL or --demo, commands use the shared attach if one runs, and else the Chrome on ports 9222–9224.",
		Example:       "  copse-debug demo\n  copse-debug break_in Canvas/Mgr:Shop.buy --press Canvas/BuyBtn --demo",
		Version:       a.version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return a.out.open(command.Name())
		},
		RunE: func(command *cobra.Command, _ []string) error {
			if !a.out.isTerminal() {
				return command.Help()
			}
			return a.ui(command.Context(), nil)
		},
		SuggestionsMinimumDistance: 3,
	}
	root.SetVersionTemplate("copse-debug {{.Version}}\n")
	a.target.addFlags(root.PersistentFlags())
	a.out.addFlags(root.PersistentFlags())
	root.PersistentFlags().SortFlags = false

	root.AddGroup(&cobra.Group{ID: frontEnds, Title: frontEnds + ":"})
	for _, command := range a.frontEndCommands() {
		command.GroupID = frontEnds
		allowSwitchesBefore(root, command)
		root.AddCommand(command)
	}
	for _, op := range ops.All() {
		if !root.ContainsGroup(string(op.Group)) {
			root.AddGroup(&cobra.Group{ID: string(op.Group), Title: string(op.Group) + ":"})
		}
		command := a.opCommand(op)
		allowSwitchesBefore(root, command)
		root.AddCommand(command)
	}
	return root
}

// allowSwitchesBefore lets `--force press X` work: cobra takes the word after a flag that it does not know for that flag's value.
func allowSwitchesBefore(root, command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.NoOptDefVal != "" && root.Flags().Lookup(flag.Name) == nil {
			hidden := *flag
			hidden.Hidden = true
			root.Flags().AddFlag(&hidden)
		}
	})
}

func (a *App) frontEndCommands() []*cobra.Command {
	return []*cobra.Command{
		{Use: "ui [URL]", Short: "Open the terminal debugger", Args: cobra.MaximumNArgs(1),
			RunE: func(command *cobra.Command, words []string) error { return a.ui(command.Context(), words) }},
		{Use: "demo", Short: "Open the terminal debugger on the built-in demo game", Args: cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error {
				a.target.args["demo"] = true
				return a.ui(command.Context(), nil)
			}},
		a.attachCommand(),
		a.statusCommand(),
		a.detachCommand(),
		a.holderCommand(),
		a.mcpCommand(),
		a.dapCommand(),
		a.setupCommand(),
		a.runCommand(),
		a.injectCommand(),
	}
}

func (a *App) ui(ctx context.Context, words []string) error {
	if !a.out.isTerminal() {
		return fault.New(fault.Usage, "the terminal debugger needs a terminal; in a script, use operations such as break_in")
	}
	a.target.takeURL(words)
	client, err := a.openStaying(false)
	if err != nil {
		return err
	}
	defer client.Close()
	return a.RunUI(ctx, client)
}
