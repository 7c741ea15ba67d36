package cli

import (
	"cmp"
	"maps"

	"github.com/spf13/cobra"

	"github.com/copse-debug/copse-debug/internal/frontend/dap"
	"github.com/copse-debug/copse-debug/internal/service/ops"
)

func (a *App) dapCommand() *cobra.Command {
	return &cobra.Command{
		Use: "dap [URL]", Short: "Serve an editor, over the Debug Adapter Protocol on standard input and output", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			const refusal = "dap is started by an editor, and speaks the Debug Adapter Protocol on standard input and output.\n" +
				"docs/editors.md has configurations for Neovim, Helix and VS Code"
			if err := a.beginProtocol(command, words, refusal); err != nil {
				return err
			}
			return dap.Serve(command.Context(), a.editorOpener(), command.InOrStdin(), command.OutOrStdout())
		},
	}
}

// editorOpener lays an editor's configuration over the flags.
func (a *App) editorOpener() dap.Opener {
	flags := a.target
	return func(target dap.Target) (ops.Client, bool, error) {
		a.target.args, a.target.name = maps.Clone(flags.args), cmp.Or(target.AttachName, flags.name)
		maps.Copy(a.target.args, target.Args)
		options, err := a.connectOptions()
		if err != nil {
			return nil, false, err
		}
		client, err := a.openStaying(true)
		return client, options.Launches(), err
	}
}
