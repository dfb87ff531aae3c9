package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/episodes"
	"metatrain/experiment"
	"metatrain/internal/text"
)

func newAdaptCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "adapt [--model DIR] --support PATH|--schema FILE --out DIR",
		Short: "Teach a model a new domain from a few dialogues",
		Long: `Adapt a model to a few dialogues of a new domain, and save it with them as its support set.
The saved model holds those dialogues. With no --model, it is a bot that plays the system, made of
the built-in matcher that suits their language.

A model takes them in as a prefix (--set adapt.prefix=TOKENS), in its memory (adapt.no_memory) and by
fine-tuning (adapt.steps). One of the Llama family uses the first two by default, and others the last two.

A schema, which is a task's replies and their order (docs/schemas.md), teaches the system's side with
no dialogue at all, or with a few on top.

With LoRA (--set adapt.lora.rank=8) or with no fine-tuning (--set adapt.steps=0), the saved model
is a few megabytes that point to their base, which must then stay as it is.`,
		Example: `  metatrain adapt --support examples/bikes.txt --out checkpoints/bikes
  metatrain adapt --model checkpoints/small --support ten-dialogues.jsonl --out checkpoints/mine
  metatrain adapt --model checkpoints/small --support tickets.xlsx --speaker system --out checkpoints/bot
  metatrain adapt --model checkpoints/small --schema repairs.json --out checkpoints/repairs`,
	}, modelFlags, fileFlags)
	var job experiment.Adaptation
	c.Flags().StringArrayVar(&job.Support, "support", nil, "the dialogues: a `path` to a file, a folder or an archive, or - for standard input (repeatable)")
	c.Flags().StringVar(&job.Schema, "schema", "", "a `file` of a task's replies and their order, to write support dialogues from")
	c.Flags().StringVar(&job.Out, "out", "", "the `folder` to save the adapted model in")
	c.Flags().BoolVar(&job.Overwrite, "overwrite", false, "replace a model that --out already holds")
	c.Flags().BoolVar(&job.Standalone, "standalone", false, "save all weights, also those that could be left with the base model")
	c.trackFlag(&job.Track)
	return c.does(func([]string) error {
		job.Model, job.Set, job.Reading, job.Read = c.model, c.assignments, c.reading, c.showFirstExchange
		adapted, err := c.Adapt(c.Context(), job)
		if err != nil {
			return err
		}
		defer fmt.Fprintln(c.OutOrStdout(), job.Out)
		if !adapted.Settings().Speaker.Includes(episodes.System) {
			return nil
		}
		r, err := privacyOf(c.Context(), adapted)
		if err != nil {
			return fmt.Errorf("the bot is saved, but was not reviewed: %w", err)
		}
		r.writePrivacy(c.ErrOrStderr(), valuesShown)
		c.Note("note: 'metatrain review' shows more, and 'metatrain correct' changes these")
		return nil
	})
}

// showFirstExchange prints the opening of the first dialogue, so that a wrong reading is seen at once.
func (c *call) showFirstExchange(ds []episodes.Dialogue) {
	const mostTurns, mostCharacters = 4, 100
	first := slices.IndexFunc(ds, func(d episodes.Dialogue) bool { return len(d.Turns) > 0 })
	if first < 0 {
		return
	}
	fmt.Fprintln(c.ErrOrStderr(), "the first exchange, as it was read ('metatrain data show' prints all):")
	turns := ds[first].Turns
	for _, turn := range turns[:min(len(turns), mostTurns)] {
		words := fmt.Sprintf("%.*s", mostCharacters, turn.Text)
		if words != turn.Text {
			words += "..."
		}
		fmt.Fprintf(c.ErrOrStderr(), "  %-7s %s\n", turn.Speaker+":", text.OneLine(strings.Join(strings.Fields(words), " ")))
		if turn.Speaker != turns[0].Speaker {
			break
		}
	}
}

// valuesShown is how many values of a kind, and how many withheld statements, adapt lists.
const valuesShown = 12
