package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/episodes/corpus"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
	"metatrain/internal/text"
)

func newCorrectCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "correct --model DIR",
		Short: "Change an adapted model's dialogues, answers or settings",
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
