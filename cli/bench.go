package cli

import (
	"encoding/json"
	"fmt"

	"metatrain/experiment"

	"github.com/spf13/cobra"
)

func newBenchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench --config PRESET|FILE",
		Short: "Time training steps",
		Long: `Time whole training steps on a run's first batches: sampling, tokenising, both passes and the optimiser.
One step comes first and is not timed. Tokens include distractors; there is no padding. Nothing is saved.`,
		Example: `  metatrain bench --config small --data data --json`,
		Args:    cobra.NoArgs,
	}
	flags, reading := addConfigFlags(cmd), addReadFlags(cmd)
	steps := cmd.Flags().Int("steps", 20, "the `number` of steps to time")
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := flags.load()
		if err != nil {
			return err
		}
		r, err := flags.runner(cmd, flags.dataDir).Bench(cmd.Context(), experiment.Training{Config: config, Reading: *reading}, *steps)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%.0f tokens/s, %.3f s a step: %d steps of %.2fM parameters on %s\n",
			r.TokensPerSecond, r.SecondsPerStep, r.Steps, float64(r.Parameters)/1e6, r.Device)
		return err
	}
	return cmd
}
