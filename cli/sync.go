package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"metatrain/internal/text"
)

func newSyncCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "sync DIR...",
		Short: "Send what MLflow or Weights & Biases has missed of the runs in some folders",
		Long: `Send what MLflow or Weights & Biases has missed of the runs in some folders: after an outage,
or from a node without a network. Folders are searched for runs. Nothing is doubled, so it is
safe to repeat, and to use on a run that is still going.`,
		Example: `  MLFLOW_TRACKING_URI=http://localhost:5000 metatrain sync checkpoints results
  metatrain sync checkpoints/small --track send_checkpoint=true`,
		Args: cobra.MinimumNArgs(1),
	})
	overrides := c.Flags().StringArray("track", nil, "override a run's tracking `key=value`, such as send_checkpoint=true (repeatable)")
	return c.does(func(dirs []string) error {
		return c.Sync(c.Context(), dirs, func(line string) { fmt.Fprintln(c.OutOrStdout(), text.OneLine(line)) }, *overrides...)
	})
}
