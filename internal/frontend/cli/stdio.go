package cli

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/copse-debug/copse-debug/fault"
)

// isTyped reports whether a person, and not a program, is at the other end of a command's input.
func isTyped(command *cobra.Command) bool {
	file, ok := command.InOrStdin().(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// beginProtocol prepares a command that talks to a program on standard input and output. A person who types it is told refusal.
func (a *App) beginProtocol(command *cobra.Command, words []string, refusal string) error {
	if isTyped(command) {
		return fault.New(fault.Usage, "%s", refusal)
	}
	// Whatever goes wrong from here on, standard output holds only the protocol.
	a.out.stdout = a.out.stderr
	a.target.takeURL(words)
	return nil
}
