package cli

import (
	"github.com/spf13/cobra"

	"metatrain/cli/internal/reference"
	"metatrain/model"
)

func newReferenceCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reference",
		Short:   "List every verb, flag, preset and setting",
		Example: "  metatrain reference > docs/reference.md",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var device, files, settings cobra.Command
			addDeviceFlags(&device, new(model.Device))
			addReadFlags(&files)
			new(overrides).register(&settings)
			return reference.Write(cmd.OutOrStdout(), cmd.Root(),
				reference.FlagGroup{Name: "device", Flags: device.Flags()},
				reference.FlagGroup{Name: "files", Flags: files.Flags()},
				reference.FlagGroup{Name: "settings", Flags: settings.Flags()})
		},
	}
}
