package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/copse-debug/copse-debug/fault"
	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/frontend/setup"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

type setupReport struct {
	DryRun bool         `json:"dryRun,omitzero"`
	Items  []setup.Item `json:"items"`
	// Hint says why nothing was written, if nothing was asked for.
	Hint string `json:"hint,omitempty"`
}

func (a *App) setupCommand() *cobra.Command {
	var (
		names  []string
		dryRun bool
	)
	command := &cobra.Command{
		Use: "setup", Short: "Add the MCP server to Claude Code, Cursor and other clients", Args: cobra.NoArgs,
		Long: "setup finds the MCP clients on this machine, and asks which of them to add copse-debug to.\n" +
			"With no terminal and no --client, it only says what it found.",
		Example: "  copse-debug setup\n  copse-debug setup --client claude-code --client cursor --dry-run",
		RunE:    func(command *cobra.Command, _ []string) error { return a.setup(command, names, dryRun) },
	}
	command.Flags().StringSliceVar(&names, "client", nil, "configure the client of this `NAME` without asking; repeatable: "+strings.Join(setup.Names(), ", "))
	command.Flags().BoolVar(&dryRun, "dry-run", false, "say what would change, and change nothing")
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(setup.Names(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return command
}

func (a *App) setup(command *cobra.Command, names []string, dryRun bool) error {
	if len(names) == 0 && command.Flags().Changed("client") {
		names = []string{""} // an unset shell variable is a mistake, not a wish to be asked
	}
	clients, err := setup.Named(names)
	if err != nil {
		return err
	}
	machine, err := setup.ThisMachine()
	if err != nil {
		return err
	}
	isNamed := len(names) > 0
	asks := !isNamed && !dryRun && isTyped(command) && a.out.isTerminal()
	if !isNamed {
		clients = machine.Detect()
	}
	report := setupReport{DryRun: dryRun, Items: machine.Plan(clients)}
	chosen := slices.Repeat([]bool{isNamed && !dryRun}, len(report.Items))
	if asks {
		chosen, err = a.askWhich(command.Context(), command.InOrStdin(), report.Items)
		if err != nil {
			return err
		}
	}
	for i, item := range report.Items {
		if chosen[i] {
			report.Items[i] = machine.Apply(item)
		}
	}
	if len(clients) == 0 {
		report.Hint = "no client was found; name one with --client: " + strings.Join(setup.Names(), ", ")
	} else if !isNamed && !asks && !dryRun && slices.ContainsFunc(report.Items, setup.Item.IsPending) {
		report.Hint = "nothing was changed; name the clients to configure with --client, or run copse-debug setup on a terminal"
	}
	if a.out.isText() {
		a.out.write(a.out.stdout, report.text())
	}
	// A mere look around does not fail over a file that nobody asked to change.
	if failure := report.failure(); failure != nil && (isNamed || asks) {
		return failure.With(report)
	} else if failure != nil && a.out.isText() {
		a.out.write(a.out.stderr, plain.Text(failure.Message)+"\n")
	}
	if !a.out.isText() {
		a.finish(nil, ops.Result(report, nil))
	}
	return nil
}

// askWhich asks every question before anything is written, so that Ctrl-C changes nothing.
func (a *App) askWhich(ctx context.Context, in io.Reader, items []setup.Item) ([]bool, error) {
	chosen, answers := make([]bool, len(items)), bufio.NewReader(in)
	for i, item := range items {
		for isOpen := item.IsPending(); isOpen; {
			a.out.write(a.out.stderr, plain.Line(fmt.Sprintf("%s: %s copse-debug in %s? [Y/n] ", item.Title, item.Action, item.File)))
			answer, err := readAnswer(ctx, answers)
			if err != nil {
				a.out.write(a.out.stderr, "\n")
				return nil, fault.New(fault.Canceled, "canceled; nothing was changed")
			}
			chosen[i] = answer == "" || answer == "y" || answer == "yes"
			isOpen = !chosen[i] && answer != "n" && answer != "no"
		}
	}
	return chosen, nil
}

// readAnswer gives up with ctx, since a read from a terminal cannot be interrupted.
func readAnswer(ctx context.Context, from *bufio.Reader) (string, error) {
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = from.ReadString('\n')
		read <- err
	}()
	select {
	case err := <-read:
		return strings.ToLower(strings.TrimSpace(line)), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (r setupReport) failure() (failure *fault.Error) {
	for _, item := range r.Items {
		if item.Action != setup.Refuse {
			continue
		}
		if failure == nil {
			failure = fault.New(item.Reason, "%s", item.Message)
		} else {
			failure.Message += "\n" + item.Message
		}
	}
	return failure
}

func (r setupReport) text() string {
	var lines []string
	for _, item := range r.Items {
		lines = append(lines, fmt.Sprintf("%-15s %-13s %s", item.Title, r.state(item), item.File))
		if r.DryRun && item.IsPending() {
			lines = append(lines, "  it would start "+item.Command)
		}
		for _, note := range item.Notes {
			lines = append(lines, "  "+note)
		}
	}
	if r.Hint != "" {
		lines = append(lines, r.Hint)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(plain.Line(line) + "\n")
	}
	return text.String()
}

func (r setupReport) state(item setup.Item) string {
	switch {
	case item.Action == setup.Refuse:
		return "refused"
	case item.Action == setup.None:
		return "unchanged"
	case item.Written:
		return map[setup.Action]string{setup.Add: "added", setup.Update: "updated"}[item.Action]
	case r.DryRun || r.Hint != "":
		return "would " + string(item.Action)
	}
	return "skipped"
}
