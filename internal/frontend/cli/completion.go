package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/copse-debug/copse-debug/internal/base/plain"
	"github.com/copse-debug/copse-debug/internal/service/ops"
	"github.com/copse-debug/copse-debug/internal/service/share"
)

const completionTimeout = time.Second

func (a *App) addCompletion(command *cobra.Command, op *ops.Op) {
	command.ValidArgsFunction = func(command *cobra.Command, before []string, typed string) ([]string, cobra.ShellCompDirective) {
		params := op.Positional()
		if len(params) == 0 || len(before) >= len(params) && !params[len(params)-1].IsList() {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.complete(command.Context(), params[min(len(before), len(params)-1)], typed)
	}
	for _, param := range op.Params() {
		if param.Arg == "" && (param.Enum != nil || param.Complete != "") {
			// The flags of connect are the root's, and have no completion of their own.
			_ = command.RegisterFlagCompletionFunc(param.Flag(), func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
				return a.complete(command.Context(), param, typed)
			})
		}
	}
}

// complete asks the shared attach only: a Tab key must not launch a browser, or make Chrome ask for permission.
func (a *App) complete(ctx context.Context, param ops.Param, typed string) ([]string, cobra.ShellCompDirective) {
	if param.IsPath || param.Complete == "json" {
		return nil, cobra.ShellCompDirectiveDefault
	}
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	var client ops.Client
	if holder, err := share.Dial(ctx, a.attachName(), share.Greeting{Build: a.build()}); err == nil {
		defer holder.Close()
		client = holder
	}
	// Completion scripts put words through the shell's eval, and the game's names are not to be trusted with that.
	words := slices.DeleteFunc(ops.Complete(ctx, client, param, typed), func(word string) bool {
		return plain.Line(word) != word || strings.ContainsAny(word, "$`;&|<>()\"'!")
	})
	directive := cobra.ShellCompDirectiveNoFileComp
	if param.Complete == "file" || slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word[len(word)-1:], "/:.") }) {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return words, directive
}
