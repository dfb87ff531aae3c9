package cli

import (
	"github.com/spf13/cobra"

	"metatrain/experiment"
	"metatrain/internal/text"
)

func newBenchCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "bench --config PRESET|FILE",
		Short: "Time training steps",
		Long: `Time whole training steps on a run's first batches: sampling, tokenising, both passes and the optimiser.
One step comes first and is not timed. Tokens include distractors; there is no padding. Nothing is saved.`,
		Example: `  metatrain bench --config small --data data --json`,
	}, configFlags, dataFlag, fileFlags)
	steps := c.Flags().Int("steps", 20, "the `number` of steps to time")
	asJSON := c.Flags().Bool("json", false, "print the result as JSON")
	return c.does(func([]string) error {
		config, err := c.loadConfig()
		if err != nil {
			return err
		}
		r, err := c.Bench(c.Context(), experiment.Training{Config: config, Reading: c.reading}, *steps)
		if err != nil {
			return err
		} else if *asJSON {
			return text.WriteJSON(c.OutOrStdout(), r)
		}
		return c.show("%.0f tokens/s, %.3f s a step: %d steps of %.2fM parameters on %s", r.TokensPerSecond, r.SecondsPerStep, r.Steps, float64(r.Parameters)/1e6, r.Device)
	})
}
