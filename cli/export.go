package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/internal/output"
	"metatrain/model"
)

func newExportCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "export --model DIR --out DIR",
		Short: "Write a model as a folder that transformers loads",
		Long: `Write a model's language model, with any LoRA merged, as a folder that transformers loads,
with its tokenizer and a chat template. Python does not get the memory, the support set or the
choice among replies. docs/pretrained.md shows how to get the same logits there.`,
		Example: "  metatrain export --model checkpoints/mine --out exported",
	})
	c.Flags().StringVar(&c.model, "model", "", "the `folder` of a checkpoint or a training run")
	out := c.Flags().String("out", "", "the `folder` to write")
	overwrite := c.Flags().Bool("overwrite", false, "replace an export that --out already holds")
	return c.does(func([]string) error {
		if c.model == "" || *out == "" {
			return usagef("--model and --out are needed")
		}
		c.Device = model.Device{Kind: "cpu", CPUPrecision: "fp32"}
		a, err := c.Open(c.Context(), c.model)
		if err := cmp.Or(err, output.CheckFree(*out)); err != nil {
			return err
		}
		err = a.Export(*out, *overwrite)
		if errors.Is(err, agent.ErrExported) {
			return fmt.Errorf("%w: choose another --out, or pass --overwrite", err)
		} else if n := len(a.Support()); n > 0 && err == nil {
			c.Note(fmt.Sprintf("note: the memory of %d support dialogues stays behind; Python gets only what fine-tuning learned from them", n))
		}
		return c.showPath(*out, err)
	})
}
