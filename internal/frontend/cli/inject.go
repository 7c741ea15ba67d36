package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/copse-debug/copse-debug/bridge"
)

func (a *App) injectCommand() *cobra.Command {
	var variant string
	command := &cobra.Command{
		Use: "inject", Short: "Print a script that installs window.__copse, for the DevTools console or Playwright", Args: cobra.NoArgs,
		Example: "  copse-debug inject --variant lite > copse.js",
		RunE: func(*cobra.Command, []string) error {
			bundle, err := bridge.ConsoleBundle(variant)
			if err == nil {
				a.out.write(a.out.stdout, strings.TrimSuffix(bundle, "\n")+"\n")
			}
			return err
		},
	}
	command.Flags().StringVar(&variant, "variant", "full", "which bundle: `full|lite|probe|pixi`")
	_ = command.RegisterFlagCompletionFunc("variant", cobra.FixedCompletions([]string{"full", "lite", "probe", "pixi"}, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
	return command
}
