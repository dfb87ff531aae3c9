package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/text"
	"metatrain/model"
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

A schema, which is a task's replies and their order (docs/tasks.md), teaches the system's side with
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

func newCorrectCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "correct --model DIR",
		Short: "Change an adapted model's dialogues, answers or settings, with no training",
		Long: `Change an adapted model in its folder. A running 'metatrain serve' takes the change up.
A reply's "from" names the dialogue that it came from, and 'metatrain review' lists what is withheld.`,
		Example: `  metatrain correct --model checkpoints/bot --question "Do you deliver?" --answer "Yes, within five miles."
  metatrain correct --model checkpoints/bot --add more.csv --remove 7 --set reply.threshold=0.2`,
	}, modelFlags, fileFlags)
	var fix agent.Correction
	var answer agent.Answer
	f := c.Flags()
	add := f.StringArray("add", nil, "a `path` to more dialogues, or questions and answers (repeatable)")
	replace := f.StringArray("replace", nil, "a `path` to dialogues that take the place of those with the same ids (repeatable)")
	f.StringArrayVar(&fix.Remove, "remove", nil, "the `id` of a dialogue to remove (repeatable)")
	f.StringVar(&answer.Text, "answer", "", "the `text` to say, with --question or --instead-of")
	f.StringVar(&answer.Question, "question", "", "the `text` that --answer answers")
	f.StringVar(&answer.InsteadOf, "instead-of", "", "the `text` of an answer that --answer replaces everywhere")
	f.StringArrayVar(&fix.RemoveAnswers, "remove-answer", nil, "the `text` of an answer, or of its question, to remove everywhere (repeatable)")
	f.StringArrayVar(&fix.Public, "public", nil, "the `text` of a statement or a value that may be told to anyone (repeatable)")
	f.StringArrayVar(&fix.Private, "private", nil, "the `text` of a statement or a value that is a customer's (repeatable)")
	return c.does(func([]string) (err error) {
		if f.Changed("answer") || f.Changed("question") || f.Changed("instead-of") {
			fix.Answers = []agent.Answer{answer}
		}
		changes := len(*add)+len(*replace)+len(fix.Remove)+len(fix.Answers)+len(fix.RemoveAnswers)+len(fix.Public)+len(fix.Private) > 0
		if c.model == "" || !changes && len(c.assignments) == 0 {
			return usagef("--model and something to correct are needed")
		} else if !checkpoint.Exists(c.model) {
			return fmt.Errorf("%s is not the folder of an adapted model", c.model)
		}
		for _, assignment := range c.assignments {
			if key, _, _ := strings.Cut(strings.TrimSpace(assignment), "="); strings.HasPrefix(key, "adapt") || strings.HasPrefix(key, "loss") {
				return usagef("%s takes effect only in 'metatrain adapt'", key)
			}
		}
		c.reading.Support = new(corpus.SupportSize)
		if fix.Add, err = c.read(*add...); err != nil {
			return err
		}
		c.reading.NeedIDs = true
		if fix.Replace, err = c.read(*replace...); err != nil {
			return err
		}
		return c.correct(c.model, fix, changes)
	})
}

// correct saves the model in dir under the user's settings and, if it has any changes, a correction.
func (c *call) correct(dir string, fix agent.Correction, changes bool) error {
	unlock, err := output.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	a, err := c.openTaught()
	if err != nil {
		return err
	}
	var tunedOn []string
	if changes {
		if a, tunedOn, err = a.Correct(fix); err != nil {
			return err
		}
	}
	if _, err := a.Index(c.Context()); err != nil { // so that no model is saved that cannot answer
		return err
	}
	if _, err := a.SaveLinked(dir); err != nil {
		return err
	}
	if len(tunedOn) > 0 {
		fmt.Fprintf(c.ErrOrStderr(), "warning: the weights were tuned on the old text of %s, and may still recall it: adapt the base model again to be rid of it\n", text.OneLine(strings.Join(tunedOn, ", ")))
	}
	return c.show("%s has %d dialogues", dir, len(a.Support()))
}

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
