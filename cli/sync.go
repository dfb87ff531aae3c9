package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/internal/text"
	"metatrain/internal/track"
)

func newSyncCommand() *cobra.Command {
	var overrides []string
	cmd := &cobra.Command{
		Use:   "sync DIR...",
		Short: "Send what MLflow or Weights & Biases has missed of the runs in some folders",
		Long: `Send what MLflow or Weights & Biases has missed of the runs in some folders: after an outage,
or from a node without a network. Folders are searched for runs. Nothing is doubled, so it is
safe to repeat, and to use on a run that is still going.`,
		Example: `  MLFLOW_TRACKING_URI=http://localhost:5000 metatrain sync checkpoints results
  metatrain sync checkpoints/small --track send_checkpoint=true`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error { return runSync(cmd, dirs, overrides) },
	}
	cmd.Flags().StringArrayVar(&overrides, "track", nil, "override a run's tracking `key=value`, such as send_checkpoint=true (repeatable)")
	return cmd
}

func runSync(cmd *cobra.Command, dirs, overrides []string) error {
	records, unreadable := track.Find(dirs...)
	if len(records) == 0 && unreadable == nil {
		return fmt.Errorf("no run is recorded under %s: give the --out folder of a train, adapt or eval", strings.Join(dirs, ", "))
	}
	missed := 0
	for _, r := range records {
		settings, err := syncSettings(r, overrides)
		if err != nil {
			return usageError{err}
		}
		if _, err := os.Stat(filepath.Join(r.Dir, track.ReportFile)); err != nil && r.Status == track.Killed {
			_ = writeRecordReport(r) // the run had no time to; a folder that is read-only goes without
		}
		links, err := track.Sync(cmd.Context(), r, settings, func(message string) {
			notifier(cmd)(fmt.Sprintf("warning: %s: %s", filepath.Dir(r.Dir), message))
		})
		for _, link := range links {
			fmt.Fprintln(cmd.OutOrStdout(), text.OneLine(fmt.Sprintf("%s (%s, %s): %s", r.Name, r.Kind, r.Status, link)))
		}
		if err != nil && (len(records) == 1 || cmd.Context().Err() != nil) {
			return errors.Join(unreadable, err)
		}
		if err != nil {
			missed++
			fmt.Fprintln(cmd.ErrOrStderr(), text.Printable(fmt.Sprintf("%s: %v", filepath.Dir(r.Dir), err)))
		}
	}
	if missed > 0 {
		return errors.Join(unreadable, fmt.Errorf("%d of %d runs were not sent in full", missed, len(records)))
	}
	return unreadable
}

// syncSettings are those that the run had, but for the server: from here it may have another address.
func syncSettings(r *track.Record, overrides []string) (track.Settings, error) {
	s := r.Settings
	if os.Getenv("MLFLOW_TRACKING_URI") != "" {
		s.MLflow.URI = ""
	}
	for _, assignment := range overrides {
		if err := setTracking(&s, assignment); err != nil {
			return s, err
		}
	}
	return s, s.Validate()
}
