package cli

import (
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

func (a *App) opCommand(op *ops.Op) *cobra.Command {
	args, hits := ops.Args{}, hitOptions{}
	command := &cobra.Command{
		Use: op.Usage(), Short: op.Summary, GroupID: string(op.Group), Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, words []string) error {
			if op.Name == "connect" {
				a.target.takeURL(words)
				options, err := a.target.options()
				maps.Copy(args, a.target.args)
				if options.URL != "" {
					args["url"] = options.URL
				}
				if err != nil {
					return err
				}
			} else if err := op.SetPositional(args, a.withoutGameURL(op, words)); err != nil {
				return err
			}
			return a.runOp(command.Context(), op, args, hits)
		},
	}
	if kebab := strings.ReplaceAll(op.Name, "_", "-"); kebab != op.Name {
		command.Aliases = []string{kebab}
	}
	if op.Example != "" {
		command.Example = "  copse-debug " + op.Name + " " + op.Example
	}
	command.Long = op.Summary + "."
	for _, param := range op.Positional() {
		command.Long += "\n\n  " + strings.Trim(param.Arg, "[]") + ": " + param.Help
	}
	command.Flags().SortFlags = false
	if op.Name != "connect" {
		op.AddFlags(command.Flags(), args)
	}
	a.addCompletion(command, op)
	if awaitsHits(op) {
		hits.addFlags(command.Flags())
	}
	return command
}

// withoutGameURL takes a leading URL as the game's, unless the operation needs it as its own argument.
func (a *App) withoutGameURL(op *ops.Op, words []string) []string {
	params, required := op.Positional(), 0
	for _, param := range params {
		if param.Required() {
			required++
		}
	}
	if len(words) <= required || !copse.IsURL(words[0]) {
		return words
	}
	if len(words) == 1 && len(params) > 0 && params[0].Complete == "file" && strings.HasSuffix(words[0], ".js") {
		return words
	}
	a.target.takeURL(words)
	return words[1:]
}

func (a *App) runOp(ctx context.Context, op *ops.Op, args ops.Args, hits hitOptions) error {
	timeout, given := a.target.timeout()
	args[ops.TimeoutKey] = timeout
	if op.Waits && !given && a.out.isTerminal() {
		args[ops.TimeoutKey] = 0
	}
	if err := op.Check(args.JSON()); err != nil {
		return err
	}
	// The target flags of connect are its arguments, and tell a shared attach where to go.
	role, mayShare := ops.Role{Stays: hits.ui, Owns: hits.count > 0 && !hits.ui}, op.Name == "connect" || a.target.usesShared()
	client, shared, err := a.openAs(ctx, role, mayShare)
	if err != nil {
		return err
	}
	defer client.Close()
	if awaitsHits(op) && args["mode"] != "none" && (!shared || hits.ui || hits.count > 0) {
		hits.shared = shared
		return a.awaitHits(ctx, client, op, args, hits)
	}
	stopNotices := a.printNotices(ctx, client)
	result := client.Invoke(ctx, op.Name, args.JSON())
	stopNotices()
	a.finishWithSource(op, result, a.sourceAtStop(ctx, client, result))
	return nil
}

// lastNoticesTimeout keeps a shared attach that does not answer from holding up an exit.
const lastNoticesTimeout = time.Second

// printNotices shows a person what an operation is waiting for. stop prints those that are still on their way.
func (a *App) printNotices(ctx context.Context, client ops.Client) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	events, done := client.Subscribe(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for event := range events {
			switch event.Type {
			case "notice":
				a.out.notice(event.Text)
			case ops.MarkEvents:
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		defer cancel()
		defer time.AfterFunc(lastNoticesTimeout, cancel).Stop()
		if ops.FailureOf(client.Query(ctx, ops.MarkEvents, nil)) != nil {
			cancel()
		}
		<-done
	})
}
