package cli

import (
	"github.com/spf13/cobra"

	"github.com/copse-debug/copse-debug/internal/frontend/mcp"
)

func (a *App) mcpCommand() *cobra.Command {
	var options mcp.Options
	command := &cobra.Command{
		Use: "mcp [URL]", Short: "Serve the operations to an agent, over MCP on standard input and output", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			const refusal = "mcp is started by an agent's client, and speaks JSON-RPC on standard input and output.\n" +
				"To add it to Claude Code, Cursor and others, run: copse-debug setup"
			if err := a.beginProtocol(command, words, refusal); err != nil {
				return err
			}
			client, err := a.openStaying(false)
			if err != nil {
				return err
			}
			defer client.Close()
			options.Version = a.version()
			return mcp.Serve(command.Context(), client, command.InOrStdin(), command.OutOrStdout(), options)
		},
	}
	command.Flags().BoolVar(&options.NoDebug, "no-debug", false, "hide the debugger's tools")
	command.Flags().Bool("debug", false, "show the debugger's tools, as is the default")
	return command
}
