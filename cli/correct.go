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

// correctCall is a call of the verb correct.
type correctCall struct {
	*call
	add, replace []string
	answer       agent.Answer
	correction   agent.Correction
}

func newCorrectCommand() *cobra.Command {
	c := &correctCall{call: newCall(&cobra.Command{
		Use:   "correct --model DIR",
		Short: "Change an adapted model's dialogues, answers or settings, with no training",
		Long: `Change an adapted model in its folder. A running 'metatrain serve' takes the change up.
A reply's "from" names the dialogue that it came from, and 'metatrain review' lists what is withheld.`,
		Example: `  metatrain correct --model checkpoints/bot --question "Do you deliver?" --answer "Yes, within five miles."
  metatrain correct --model checkpoints/bot --add more.csv --remove 7 --set reply.threshold=0.2`,
		Args: cobra.NoArgs,
	}, modelFlags, fileFlags)}
	f := c.Flags()
	f.StringArrayVar(&c.add, "add", nil, "a `path` to more dialogues, or questions and answers (repeatable)")
	f.StringArrayVar(&c.replace, "replace", nil, "a `path` to dialogues that take the place of those with the same ids (repeatable)")
	f.StringArrayVar(&c.correction.Remove, "remove", nil, "the `id` of a dialogue to remove (repeatable)")
	f.StringVar(&c.answer.Text, "answer", "", "the `text` to say, with --question or --instead-of")
	f.StringVar(&c.answer.Question, "question", "", "the `text` that --answer answers")
	f.StringVar(&c.answer.InsteadOf, "instead-of", "", "the `text` of an answer that --answer replaces everywhere")
	f.StringArrayVar(&c.correction.RemoveAnswers, "remove-answer", nil, "the `text` of an answer, or of its question, to remove everywhere (repeatable)")
	f.StringArrayVar(&c.correction.Public, "public", nil, "the `text` of a statement or a value that may be told to anyone (repeatable)")
	f.StringArrayVar(&c.correction.Private, "private", nil, "the `text` of a statement or a value that is a customer's (repeatable)")
	return c.does(c.run)
}

func (c *correctCall) run([]string) (err error) {
	dir, fix, given := c.model, c.correction, c.Flags().Changed
	if given("answer") || given("question") || given("instead-of") {
		fix.Answers = []agent.Answer{c.answer}
	}
	changes := len(c.add)+len(c.replace)+len(fix.Remove)+len(fix.Answers)+len(fix.RemoveAnswers)+len(fix.Public)+len(fix.Private) > 0
	if dir == "" || !changes && len(c.assignments) == 0 {
		return usagef("--model and something to correct are needed")
	} else if !checkpoint.Exists(dir) {
		return fmt.Errorf("%s is not the folder of an adapted model", dir)
	}
	for _, assignment := range c.assignments {
		if key, _, _ := strings.Cut(strings.TrimSpace(assignment), "="); strings.HasPrefix(key, "adapt") || strings.HasPrefix(key, "loss") {
			return usagef("%s takes effect only in 'metatrain adapt'", key)
		}
	}
	c.reading.Support = new(corpus.SupportSize)
	if fix.Add, err = c.read(c.add...); err != nil {
		return err
	}
	c.reading.NeedIDs = true
	if fix.Replace, err = c.read(c.replace...); err != nil {
		return err
	}
	unlock, err := output.Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	a, err := c.openModel()
	if err != nil {
		return err
	} else if len(a.Support()) == 0 {
		return fmt.Errorf("%s has no support set to correct: adapt it first", dir)
	}
	var tunedOn []string
	if changes {
		if a, tunedOn, err = a.Correct(fix); err != nil {
			return err
		}
	}
	if _, err := a.Values(c.Context()); err != nil { // so that no model is saved that cannot answer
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
