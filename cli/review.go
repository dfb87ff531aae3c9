package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"metatrain/cli/internal/review"
	"metatrain/internal/text"
)

func newReviewCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "review --model DIR [--questions PATH] [--off-topic FILE]",
		Short: "Show what a bot keeps private, and what each threshold would answer",
		Long: `List the values that a bot takes for its customers', and the statements that it withholds. Then answer
questions whose answers are known, and show what each threshold would answer and get wrong. Without questions
of yours, the support dialogues are left out in turn. 'metatrain correct' changes both.`,
		Example: `  metatrain review --model checkpoints/bot --questions questions.csv --off-topic others.txt`,
		Args:    cobra.NoArgs,
	}, modelFlags, fileFlags)
	questions := c.Flags().StringArray("questions", nil, "a `path` to dialogues, or to a table of questions and their answers (repeatable)")
	offTopic := c.Flags().StringArray("off-topic", nil, "a `file` of questions that the bot should not answer, one a line (repeatable)")
	asJSON := c.Flags().Bool("json", false, "write the values, every trial and the proposed threshold as JSON")
	return c.does(func([]string) error {
		a, err := c.openModel()
		if err != nil {
			return err
		} else if len(a.Support()) == 0 {
			return fmt.Errorf("%s has no support set to review: adapt it first", c.model)
		} else if !a.Settings().Reply.IsBot() && len(*questions)+len(*offTopic) > 0 {
			return fmt.Errorf("%s is no bot, and has no threshold to try: adapt it with --set reply.choice=ranker", c.model)
		}
		tests, err := c.read(*questions...)
		if err != nil {
			return err
		}
		outOfScope, err := review.ReadQuestions(*offTopic)
		if err != nil {
			return err
		}
		r, err := review.Of(c.Context(), a, tests, outOfScope)
		if err != nil {
			return err
		} else if !*asJSON {
			return r.Write(c.OutOrStdout())
		}
		return text.WriteJSON(c.OutOrStdout(), r)
	})
}
