package cli

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"metatrain/configs"
)

func newConfigCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "config [PRESET|FILE]",
		Short: "Print a whole configuration, to read or to edit",
		Long: fmt.Sprintf(`Print every setting of a preset %v or a file, as YAML that --config reads.
With no arguments, print the defaults with a comment on each key.`, configs.Presets()),
		Example: `  metatrain config > mine.yaml
  metatrain config tiny --set model.layers=3`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: configs.Presets(),
	}, settingFlags)
	return c.does(func(args []string) error {
		c.config = cmp.Or(cmp.Or(args...), configs.Default)
		config, err := c.loadConfig()
		if err != nil {
			return err
		} else if c.config == configs.Default && len(c.assignments) == 0 {
			source, err := configs.Source(c.config)
			return cmp.Or(err, c.show("%s", bytes.TrimSpace(source)))
		}
		encoder := yaml.NewEncoder(c.OutOrStdout())
		encoder.SetIndent(2)
		return encoder.Encode(config)
	})
}
