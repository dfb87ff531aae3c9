package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/text"
)

// The groups of flags that newCall takes.

func settingFlags(c *call) {
	assign := func(prefix string) func(string) error {
		return func(value string) error {
			c.assignments = append(c.assignments, prefix+value)
			return nil
		}
	}
	c.Flags().Func("set", "override a setting with `key=value`; 'metatrain config' lists them (repeatable)", assign(""))
	c.Flags().Func("seed", "the `number` that all randomness derives from", assign("seed="))
	c.Flags().Func("speaker", "whose turns the model says: `user`, system or both", assign("speaker="))
}

func deviceFlags(c *call) {
	f, d := c.Flags(), &c.Device
	f.StringVar(&d.Kind, "device", "auto", "where to compute: auto, cpu or cuda")
	f.IntVar(&d.Threads, "threads", 0, "CPU threads (default: all that the process may use)")
	f.StringVar(&d.Precision, "precision", "bf16", "of a GPU's matrix products: bf16 or fp32")
	f.StringVar(&d.CPUPrecision, "cpu-precision", "", "of a CPU's matrix products: fp32, bf16 or int8 (default: the model's own)")
}

// modelFlags are those of a verb that loads a model.
func modelFlags(c *call) {
	c.Flags().StringVar(&c.model, "model", "", "the `folder` of a checkpoint or a training run, or a pretrained model such as distilbert/distilgpt2")
	settingFlags(c)
	deviceFlags(c)
}

// configFlags are those of a verb that builds a model from a configuration.
func configFlags(c *call) {
	c.Flags().StringVar(&c.config, "config", "", fmt.Sprintf("a `preset` %v or a YAML file", configs.Presets()))
	_ = c.RegisterFlagCompletionFunc("config", cobra.FixedCompletions(configs.Presets(), cobra.ShellCompDirectiveDefault))
	settingFlags(c)
	deviceFlags(c)
}

func dataFlag(c *call) {
	c.Flags().StringVar(&c.Data, "data", "data", "the `folder` of the public corpora")
}

// trackFlag gives a verb without a configuration file the keys of its track section.
func (c *call) trackFlag(s *configs.Tracking) {
	c.Flags().Func("track", "set a tracking `key=value`, such as name=first-try or send_dialogues=true (repeatable)", s.Set)
}

// refuseFlags returns an error, which ends in the reason, if one of some flags was given.
func (c *call) refuseFlags(reason string, names ...string) error {
	if i := slices.IndexFunc(names, c.Flags().Changed); i >= 0 {
		return usagef("--%s %s", names[i], reason)
	}
	return nil
}

// fileFlags settle an ambiguous file of dialogues.
func fileFlags(c *call) {
	f, o := c.Flags(), &c.reading
	o.MaxSize = corpus.DefaultMaxSize
	f.StringVar(&o.DialogueColumn, "dialogue-column", "", "a table's `column` of dialogue ids, by name or number; none if empty rows part the dialogues")
	f.StringVar(&o.SpeakerColumn, "speaker-column", "", "a table's `column` of speakers, by name or number")
	f.StringVar(&o.TextColumn, "text-column", "", "a table's `column` of texts, by name or number")
	f.StringVar(&o.QuestionColumn, "question-column", "", "the `column` of questions, where a row is an exchange")
	f.StringVar(&o.AnswerColumn, "answer-column", "", "the `column` of answers or labels, where a row is an exchange")
	f.StringVar(&o.TurnsColumn, "turns-column", "", "the `column` that holds a whole dialogue")
	f.StringVar(&o.OrderColumn, "order-column", "", "the `column` of numbers or times to sort turns by; none keeps the file's order")
	f.StringVar(&o.DataSplit, "data-split", "", "read only the dialogues whose data_split has this `name`, such as train")
	f.StringVar(&o.Sheet, "sheet", "", "read only the sheet of this `name` from a workbook")
	f.StringSliceVar(&o.UserRoles, "user-role", nil, "further `names` that a file has for the user")
	f.StringSliceVar(&o.SystemRoles, "system-role", nil, "further `names` that a file has for the system")
	f.StringSliceVar(&o.SkipRoles, "skip-role", nil, "`names` whose messages are to be left out")
	f.Func("first-speaker", "the `side` that opens a dialogue whose turns name no speaker: user or system", func(s string) error {
		if o.FirstSpeaker = episodes.Speaker(s); o.FirstSpeaker != episodes.User && o.FirstSpeaker != episodes.System {
			return errors.New("it must be user or system")
		}
		return nil
	})
	f.Func("encoding", "the `name` of the encoding of text that is not UTF-8, such as windows-1252 for a CSV from Excel", func(s string) error {
		o.Encoding = s
		_, err := text.Lookup(s)
		return err
	})
	f.Func("max-size", fmt.Sprintf("the limit on one file of dialogues, unpacked, in `MiB` (default %d)", o.MaxSize), func(s string) (err error) {
		if o.MaxSize, err = strconv.Atoi(s); err != nil || o.MaxSize < 1 {
			return errors.New("it must be a whole number of MiB, 1 or more")
		}
		return nil
	})
}
