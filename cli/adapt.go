package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/experiment"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/tasks/star"
	"metatrain/train"
)

// adaptJob is a call of the verb adapt.
type adaptJob struct {
	base                  *agentFlags
	reading               *corpus.Options
	support               []string
	schema, out           string
	overwrite, standalone bool
	tracking              configs.Tracking
}

func newAdaptCommand() *cobra.Command {
	j := new(adaptJob)
	cmd := &cobra.Command{
		Use:   "adapt --model DIR --support PATH|--schema FILE --out DIR",
		Short: "Teach a model a new domain from a few dialogues",
		Long: `Adapt a model to a few dialogues of a new domain, and save it with them as its support set.
The saved model holds those dialogues, and may repeat names and numbers from them.

A model takes them in as a prefix (--set adapt.prefix=TOKENS), in its memory (adapt.no_memory) and by
fine-tuning (adapt.steps). One of the Llama family uses the first two by default, and others the last two.

A schema, which is a task's replies and their order (docs/tasks.md), teaches the system's side with
no dialogue at all, or with a few on top.

With LoRA (--set adapt.lora.rank=8) or with no fine-tuning (--set adapt.steps=0), the saved model
is a few megabytes that point to their base, which must then stay as it is.`,
		Example: `  metatrain adapt --model HuggingFaceTB/SmolLM2-135M --support examples/bikes.txt --speaker system --out checkpoints/bikes
  metatrain adapt --model checkpoints/small --support ten-dialogues.jsonl --out checkpoints/mine
  metatrain adapt --model checkpoints/small --support tickets.xlsx --speaker system --out checkpoints/bot
  metatrain adapt --model checkpoints/small --schema repairs.json --out checkpoints/repairs`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return j.run(cmd) },
	}
	j.base, j.reading = addAgentFlags(cmd), addReadFlags(cmd)
	cmd.Flags().StringArrayVar(&j.support, "support", nil, "the dialogues: a `path` to a file, a folder or an archive, or - for standard input (repeatable)")
	cmd.Flags().StringVar(&j.schema, "schema", "", "a `file` of a task's replies and their order, to write support dialogues from")
	cmd.Flags().StringVar(&j.out, "out", "", "the `folder` to save the adapted model in")
	cmd.Flags().BoolVar(&j.overwrite, "overwrite", false, "replace a model that --out already holds")
	cmd.Flags().BoolVar(&j.standalone, "standalone", false, "save all weights, also those that could be left with the base model")
	addTrackFlag(cmd, &j.tracking)
	return cmd
}

func (j *adaptJob) run(cmd *cobra.Command) error {
	if len(j.support) == 0 && j.schema == "" || j.out == "" {
		return usagef("--support and --out are needed; --schema may take the place of --support")
	}
	base, err := j.base.loadWith(j.defaults)
	if err := cmp.Or(err, j.checkFolder()); err != nil {
		return err
	}
	if j.standalone && base.Model() == nil {
		return usagef("--standalone cannot copy a sentence encoder, which a bot always points to: leave the flag out")
	}
	support, err := j.readSupport(cmd, base.Settings().Seed)
	if err != nil {
		return err
	}
	if len(j.support) > 0 {
		showFirstExchange(cmd.ErrOrStderr(), support)
	}
	speaker := base.Settings().Speaker
	if !slices.ContainsFunc(support, func(d episodes.Dialogue) bool {
		return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return speaker.Includes(t.Speaker) })
	}) {
		return fmt.Errorf("%s has no turn of the speaker %q to learn from: check --speaker", strings.Join(j.support, ", "), speaker)
	}
	unlock, err := output.Lock(j.out)
	if err != nil {
		return err
	}
	defer unlock()
	if err := j.checkFolder(); err != nil { // again, now that no other process can be writing
		return err
	}
	if err := j.adapt(cmd, base, support); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), j.out)
	return nil
}

// defaults has a model speak a schema's side, and in its words: a blank must stay as it is written.
func (j *adaptJob) defaults(s *agent.Settings) {
	if j.schema == "" {
		return
	}
	s.Speaker, s.Reply.OnlySupport = episodes.System, true
	// A graph has one right reply, which the last turns give away. Samples and more neighbours would outvote it.
	s.Reply.Samples, s.Reply.ByState, s.Reply.ByWords = 0, 1, 2
}

func (j *adaptJob) readSupport(cmd *cobra.Command, seed uint64) (support []episodes.Dialogue, err error) {
	if support, err = experiment.ReadDialogues(cmd.Context(), *j.reading, j.support...); err != nil || j.schema == "" {
		return support, err
	}
	schema, err := star.ReadSchema(j.schema)
	if err != nil {
		return nil, err
	}
	return append(support, schema.Dialogues(rand.New(rand.NewPCG(seed, 0)))...), nil
}

func (j *adaptJob) checkFolder() error {
	switch {
	case checkpoint.Exists(filepath.Join(j.out, "last")) || checkpoint.Exists(filepath.Join(j.out, "best")):
		return fmt.Errorf("%s holds a training run: choose another --out", j.out)
	case checkpoint.Exists(j.out) && !j.overwrite:
		return fmt.Errorf("%s already holds a model: choose another --out, or pass --overwrite", j.out)
	}
	return checkpoint.Writable(j.out)
}

func (j *adaptJob) adapt(cmd *cobra.Command, base *agent.Agent, support []episodes.Dialogue) (err error) {
	settings := base.Settings()
	spec := experiment.RunSpec{Kind: "adapt", Dir: j.out, Config: settings, Tracking: j.tracking, Seed: settings.Seed, Model: j.base.model}
	spec.Data = slices.DeleteFunc(append(slices.Clone(j.support), j.schema), func(path string) bool { return path == "" || path == "-" })
	record, err := experiment.Runner{Note: notifier(cmd)}.Record(spec)
	if err != nil {
		return err
	}
	defer func() { record.Finish(err) }()
	j.base.announce()

	fmt.Fprintf(cmd.ErrOrStderr(), "adapting to %d dialogues, to speak as %s\n", len(support), settings.Speaker)
	experiment.Runner{Note: notifier(cmd)}.NotePrefix(base, support)
	bar := newProgress(cmd.ErrOrStderr(), "step", settings.Adapt.Steps)
	defer bar.clear()
	adapted, err := base.Adapt(cmd.Context(), support, func(r train.Report) {
		record.Log(r.Step, map[string]float64{"adapt/loss": r.Loss})
		if seen := r.Steps * settings.Adapt.Dialogues; r.Step == 1 && seen < len(support) {
			notifier(cmd)(fmt.Sprintf("note: fine-tuning sees %d of them, and the memory all; raise adapt.steps to see more", seen))
		}
		bar.resize(r.Steps)
		bar.update(r.Step, fmt.Sprintf("loss %.3f", r.Loss))
	})
	if err != nil {
		return err
	}
	if m, was := adapted.Model(), base.Model(); m != nil && m.Config().Vocabulary > was.Config().Vocabulary {
		notifier(cmd)(fmt.Sprintf("the vocabulary fitted this text badly, and has gained %d tokens", m.Config().Vocabulary-was.Config().Vocabulary))
	}
	if settings.Reply.IsBot() && settings.Speaker.Includes(episodes.System) {
		r, err := reviewOf(cmd.Context(), adapted, nil, nil)
		if err != nil {
			return err
		}
		r.writeValues(cmd.ErrOrStderr(), valuesShown)
		r.writeProposal(cmd.ErrOrStderr())
		notifier(cmd)("note: 'metatrain review' shows more, and 'metatrain correct' changes these")
	}
	if adapted.Model() == nil { // an encoder alone, which has no loss and always points to its base
		return adapted.Save(j.out)
	}
	switch ratio, err := train.LossRatio(base.Model(), adapted.Model(), support, settings.Speaker); {
	case err != nil:
		return err
	case !(ratio < 2):
		return fmt.Errorf("fine-tuning ruined the model, whose loss on the support set ended %.3g times as high as it began: lower adapt.rate", ratio)
	case ratio > 1:
		notifier(cmd)(fmt.Sprintf("warning: the loss on the support set ended %.1f%% above where it began: lower adapt.rate", 100*(ratio-1)))
	}
	return j.save(cmd, adapted)
}

// valuesShown is how many values of a kind adapt lists.
const valuesShown = 30

func (j *adaptJob) save(cmd *cobra.Command, adapted *agent.Agent) error {
	runtime.GC() // so that the copy for saving takes the place of the gradients and moments
	if j.standalone {
		return adapted.Save(j.out)
	}
	base, err := adapted.SaveLinked(j.out)
	if err == nil && base != "" {
		notifier(cmd)(fmt.Sprintf("note: %s needs its base, %s, to stay as it is; --standalone saves a whole model", j.out, base))
	}
	return err
}
