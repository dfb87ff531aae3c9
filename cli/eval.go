package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/experiment"
	"metatrain/internal/chat"
	"metatrain/internal/output"
	"metatrain/internal/text"
	"metatrain/tasks/star"
)

// evalCall is one call of the verb eval.
type evalCall struct {
	*call
	experiment.Evaluation
	episodesFile, keyFile string
	json                  bool
}

func newEvalCommand() *cobra.Command {
	c := &evalCall{call: newCall(&cobra.Command{
		Use:   "eval --model DIR [--suite NAME | --spec FILE | --dialogues PATH]",
		Short: "Score a model's replies in new domains, before and after adapting",
		Long: `Score a model's replies in new domains. For each support set the model is reset, adapted, and asked
for turns of other dialogues. The scores come with 95% intervals, beside those of the unadapted model
and of plain TF-IDF retrieval.

With --task, the matcher does a general task on any annotated corpus, and --model may be left out.
The suites star-... and crosswoz-... are those corpora's own benchmark tasks, with their own metrics
and baselines (docs/tasks.md).

With --out, an evaluation that was interrupted resumes when the same call is repeated. Under mpirun
or srun the ranks share the support sets.`,
		Example: `  metatrain eval --model checkpoints/small --suite star --out results
  metatrain eval --model checkpoints/small --split validation --limit 400 --baselines none --json
  metatrain eval --model checkpoints/small --suite dstc8-pure --set adapt.steps=0 --out results
  metatrain eval --model checkpoints/small --support-size 0,1,5,10,32,128 --bits-only --out curve
  metatrain eval --model checkpoints/small --dialogues tickets.csv --speaker system
  metatrain eval --model checkpoints/star-actions --suite star-actions --support-size 10
  metatrain eval --model checkpoints/mine --dialogues mine.jsonl --domains billing,returns --cross
  metatrain eval --dialogues labelled.json --task state --support-size 1,3,10 --out state
  metatrain eval --suite star --write-episodes star.jsonl
  metatrain eval --against http://localhost:8080/v1 --limit 400 --out prompted
  metatrain eval --predictions their-submission --spec test_spec_multiwoz2.0.jsonl`,
	}, modelFlags, dataFlag, fileFlags)}
	f := c.Flags()
	f.StringVar(&c.Spec, "spec", "", "ask for the targets in this DSTC8 test spec `file`")
	f.StringArrayVar(&c.Dialogues, "dialogues", nil, "cross-validate on your own dialogues at this `path`; with --spec, look its ids up there (repeatable)")
	f.StringVar(&c.Suite, "suite", "", "the `name` of a test set: "+strings.Join(eval.Suites(), ", ")+" (default: metalwoz)")
	f.StringVar(&c.Task, "task", "", "set --dialogues or --suite the general task of this `name`: spans, acts, state, next-action, turns, intents or success")
	f.IntVar(&c.Ways, "ways", 0, "the `number` of intents in an episode of --task intents; the others are out of scope (default: all)")
	f.StringVar((*string)(&c.Split), "split", "", "a suite's held-out `domains`: test, or validation to tune on (default: test)")
	f.StringSliceVar(&c.Domains, "domains", nil, "make a suite of the domains of these `names`, in --dialogues or in --suite's corpus")
	f.Func("support-size", "the `number` of dialogues to adapt on, or several, as in 0,1,10, for a curve (default: 10; all that a spec or --dialogues gives)", c.setSizes)
	f.IntVar(&c.Limit, "limit", 0, "ask for only this `number` of targets, from every domain")
	f.IntVar(&c.TestSet.Episodes, "episodes", 0, "the `number` of support sets in each domain of a suite; fewer cost less adapting")
	f.IntVar(&c.Targets, "targets", 0, "the `number` of targets for each support set of a suite (default: as many in all as the suite has)")
	f.BoolVar(&c.Mixed, "mixed", false, "take a suite's support and targets from all of a domain's tasks")
	f.BoolVar(&c.Cross, "cross", false, "take a suite's support from the domain's other tasks")
	f.StringVar(&c.SupportSplit, "support-split", "", "the `file` of CrossWOZ that gives the support: val or train (default: val)")
	f.StringSliceVar(&c.HoldOut, "hold-out", nil, "test one of STAR's tasks on these tasks or domains, by `name`, in place of --split's; each-domain or each-task takes all in turn")
	f.StringVar(&c.Standard, "standard", "", "test one of STAR's tasks on the standard split of these `kinds`: "+strings.Join(star.Kinds, ", "))

	f.StringVar(&c.Predictions, "predictions", "", "score another system's replies in this `folder` or file, in DSTC8's format, instead of a model")
	f.StringVar(&c.Against.Address, "against", "", "score a prompted model behind this chat-completions `address`, instead of a model")
	f.StringVar(&c.Against.Model, "against-model", "", "the `name` of the server's model (default: its only one)")
	f.StringVar(&c.keyFile, "key-file", "", "a `file` that holds the server's key (default: "+chat.KeyVariable+")")
	f.StringSliceVar(&c.Baselines, "baselines", nil, "the `systems` to compare with, or none (default: unadapted,tfidf, or a task's own)")
	f.StringSliceVar(&c.Folds, "folds", nil, "run no model, but take the mean of the results of --hold-out in these `folders`")
	f.StringVar(&c.episodesFile, "write-episodes", "", "run no model, but write the support sets and targets to this `file`, for another system to answer")
	f.StringSliceVar(&c.Metrics, "metrics", nil, "further metrics to score by, by `name`, such as minilm_cosine")
	f.BoolVar(&c.BitsOnly, "bits-only", false, "score bits a byte alone, with no replies and no recall: fast, for tuning")
	f.StringVar(&c.Out, "out", "", "write the scores and the replies to this `folder`")
	f.BoolVar(&c.Overwrite, "overwrite", false, "replace a result, or another unfinished evaluation, that --out already holds")
	f.BoolVar(&c.json, "json", false, "print metrics.json instead of a table")
	c.trackFlag(&c.Track)
	return c.does(func([]string) error { return c.onRanks(c.run) })
}

func (c *evalCall) setSizes(list string) error {
	c.SupportSizes = nil
	for field := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || size < 0 {
			return errors.New("it must be a whole number, 0 or more, or several with commas between them")
		}
		c.SupportSizes = append(c.SupportSizes, size)
	}
	return nil
}

func (c *evalCall) run() (err error) {
	if c.Model, c.Set, c.Reading = c.model, c.assignments, c.reading; c.episodesFile != "" {
		return c.writeEpisodes()
	}
	if c.Against.Address != "" {
		if c.Against.Key, err = readKey(c.keyFile, chat.KeyVariable); err != nil {
			return err
		}
	} else if c.keyFile != "" {
		return usagef("--key-file needs --against")
	}
	results, err := c.Evaluate(c.Context(), c.Evaluation)
	if len(results) == 0 {
		return err
	}
	var scores interface{ WriteTable(io.Writer) error } = results[0].Metrics
	if len(results) > 1 {
		scores = eval.Curve(results)
	}
	// The scores are shown even if they cannot be saved, and saved even if they cannot be shown.
	if c.json {
		return cmp.Or(err, text.WriteIndented(c.OutOrStdout(), scores))
	}
	return cmp.Or(err, scores.WriteTable(c.OutOrStdout()))
}

func (c *evalCall) writeEpisodes() error {
	idle := []string{"model", "predictions", "against", "against-model", "key-file", "folds", "set", "seed", "baselines", "metrics", "bits-only", "out", "json", "track"}
	if err := c.refuseFlags("does not go with --write-episodes, which scores nothing", idle...); err != nil {
		return err
	}
	if output.HoldsData(c.episodesFile) && !c.Overwrite {
		return fmt.Errorf("%s already exists: choose another file, or pass --overwrite", c.episodesFile)
	}
	var speaker string
	for _, assignment := range c.Set { // which only --speaker has made
		speaker = strings.TrimPrefix(assignment, "speaker=")
	}
	all, err := c.Runner.Episodes(c.Context(), c.TestSet, episodes.Speaker(speaker))
	if err != nil {
		return err
	}
	return eval.WriteEpisodes(c.episodesFile, all)
}
