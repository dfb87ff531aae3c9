package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/internal/output"
	"metatrain/model"
)

func newExportCommand() *cobra.Command {
	var (
		name, out string
		overwrite bool
	)
	cmd := &cobra.Command{
		Use:   "export --model DIR --out DIR",
		Short: "Write a model as a folder that transformers loads",
		Long: `Write a model's language model, with any LoRA merged, as a folder that transformers loads,
with its tokenizer and a chat template. Python does not get the memory, the support set or the
choice among replies. docs/pretrained.md shows how to get the same logits there.`,
		Example: "  metatrain export --model checkpoints/mine --out exported",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if name == "" || out == "" {
				return usagef("--model and --out are needed")
			}
			return export(cmd, name, out, overwrite)
		},
	}
	cmd.Flags().StringVar(&name, "model", "", "the `folder` of a checkpoint or a training run")
	cmd.Flags().StringVar(&out, "out", "", "the `folder` to write")
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "replace an export that --out already holds")
	return cmd
}

func export(cmd *cobra.Command, name, out string, overwrite bool) error {
	a, err := newRunner(cmd, "", model.Device{Kind: "cpu", CPUPrecision: "fp32"}).Open(cmd.Context(), name)
	if err != nil {
		return err
	}
	if err := output.CheckFree(out); err != nil {
		return err
	}
	if err := a.Export(out, overwrite); errors.Is(err, agent.ErrExported) {
		return fmt.Errorf("%w: choose another --out, or pass --overwrite", err)
	} else if err != nil {
		return err
	}
	if n := len(a.Support()); n > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "note: the memory of %d support dialogues stays behind; Python gets only what fine-tuning learned from them\n", n)
	}
	fmt.Fprintln(cmd.OutOrStdout(), out)
	return nil
}
