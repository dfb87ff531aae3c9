package cli

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v4"

	"metatrain/configs"
)

func newConfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config [PRESET|FILE]",
		Short: "Print a whole configuration, to read or to edit",
		Long: fmt.Sprintf(`Print every setting of a preset %v or a file, as YAML that --config reads.
With no arguments, print the defaults with a comment on each key.`, configs.Presets()),
		Example: `  metatrain config > mine.yaml
  metatrain config tiny --set model.layers=3`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: configs.Presets(),
	}
	flags := &configFlags{name: configs.Default}
	flags.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			flags.name = args[0]
		}
		text, err := configText(flags)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		return err
	}
	return cmd
}

func configText(flags *configFlags) ([]byte, error) {
	if flags.name == configs.Default && len(flags.assignments) == 0 {
		return configs.Source(configs.Default)
	}
	config, err := flags.load()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(config)
	return text.Bytes(), err
}
