package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// confirm asks a question on the terminal, unless the command was given --yes.
func confirm(cmd *cobra.Command, question string) error {
	if confirmed, _ := cmd.Flags().GetBool("yes"); confirmed {
		return nil
	} else if !hasTerminal() {
		return fmt.Errorf("%s Add --yes to confirm", question)
	}
	cmd.PrintErr(question + " [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}
