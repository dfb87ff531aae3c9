package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/retrieval"
)

func newReviewCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "review --model DIR [--questions PATH] [--off-topic FILE]",
		Short: "Show what a bot keeps private, and what each threshold would answer",
		Long: `List the values that a bot takes for its customers', and the statements that it withholds. Then answer
questions whose answers are known, and show what each threshold would answer and get wrong. Without questions
of yours, the support dialogues are left out in turn. 'metatrain correct' changes both.`,
		Example: `  metatrain review --model checkpoints/bot --questions questions.csv --off-topic others.txt`,
	}, modelFlags, fileFlags)
	questions := c.Flags().StringArray("questions", nil, "a `path` to dialogues, or to a table of questions and their answers (repeatable)")
	offTopic := c.Flags().StringArray("off-topic", nil, "a `file` of questions that the bot should not answer, one a line (repeatable)")
	asJSON := c.Flags().Bool("json", false, "write the values, every trial and the proposed threshold as JSON")
	return c.does(func([]string) error {
		a, err := c.openTaught()
		if err != nil {
			return err
		} else if !a.Settings().Reply.IsBot() && len(*questions)+len(*offTopic) > 0 {
			return fmt.Errorf("%s is no bot, and has no threshold to try: adapt it with --set reply.choice=ranker", c.model)
		}
		tests, err := c.read(*questions...)
		if err != nil {
			return err
		}
		outOfScope, err := readQuestions(*offTopic)
		if err != nil {
			return err
		}
		r, err := reviewOf(c.Context(), a, tests, outOfScope)
		if err != nil {
			return err
		} else if *asJSON {
			return text.WriteJSON(c.OutOrStdout(), r)
		}
		return r.write(c.OutOrStdout())
	})
}

// readQuestions makes a dialogue of each line.
func readQuestions(files []string) (dialogues []episodes.Dialogue, err error) {
	for _, file := range files {
		lines, err := text.ReadFile(file)
		if err != nil {
			return nil, err
		} else if strings.TrimSpace(lines) == "" {
			return nil, fmt.Errorf("%s: it has no question", file)
		}
		for _, line := range text.Lines(lines) {
			if line = strings.TrimSpace(line); line != "" {
				dialogues = append(dialogues, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: line}}})
			}
		}
	}
	return dialogues, nil
}

// review is what a bot keeps private, and how it answers known questions.
type review struct {
	Values    []retrieval.Value    `json:"values"`
	Withheld  []retrieval.Withheld `json:"withheld"`
	Trials    []retrieval.Trial    `json:"trials"`
	Threshold float64              `json:"proposed_threshold"`

	index *retrieval.Index
}

// privacyOf returns the part of a review that needs no trial.
func privacyOf(ctx context.Context, a *agent.Agent) (review, error) {
	index, err := a.Index(ctx)
	if err != nil {
		return review{}, err
	}
	return review{Values: index.Values(), Withheld: index.Withheld(), index: index}, nil
}

// reviewOf tries a bot on tests, or else on its own support set, and on offTopic that it should not answer.
func reviewOf(ctx context.Context, a *agent.Agent, tests, offTopic []episodes.Dialogue) (r review, err error) {
	if r, err = privacyOf(ctx, a); err != nil || !a.Settings().Reply.IsBot() {
		return r, err
	}
	var given []retrieval.Trial
	if len(tests) == 0 {
		r.Trials, err = r.index.LeaveOut(ctx, a.Settings().Reply)
	}
	if err == nil && len(tests)+len(offTopic) > 0 {
		given, err = r.index.Try(ctx, slices.Concat(tests, offTopic), a.Settings().Reply)
	}
	r.Trials = append(r.Trials, given...)
	r.Threshold = retrieval.Threshold(r.Trials)
	return r, err
}

// writePrivacy lists at most limit values of each kind and verdict, and as many withheld statements.
func (r review) writePrivacy(w io.Writer, limit int) {
	titles := map[bool]string{true: "taken for customers' values, and told to no other:", false: "taken for the business's own:"}
	for _, private := range []bool{true, false} {
		values := slices.DeleteFunc(slices.Clone(r.Values), func(v retrieval.Value) bool { return v.Private != private })
		if len(values) > 0 {
			fmt.Fprintln(w, titles[private])
		}
		var texts []string
		for i, v := range values {
			if texts = append(texts, text.OneLine(v.Text)); i+1 == len(values) || values[i+1].Kind != v.Kind {
				fmt.Fprintf(w, "  %-8s %s\n", text.OneLine(v.Kind), strings.Join(atMost(limit, texts), " | "))
				texts = nil
			}
		}
	}
	var withheld []string
	for _, s := range r.Withheld {
		withheld = append(withheld, text.OneLine(s.Text+"  ["+s.Reason+"]"))
	}
	if len(withheld) > 0 {
		fmt.Fprintf(w, "withheld, until 'metatrain correct --public TEXT' releases one:\n  %s\n", strings.Join(atMost(limit, withheld), "\n  "))
	}
}

func atMost(limit int, items []string) []string {
	if len(items) <= limit {
		return items
	}
	return append(items[:limit], fmt.Sprintf("and %d more", len(items)-limit))
}

// at counts the trials that a threshold lets pass: all, the wrong ones in scope, and those out of it.
func (r review) at(threshold float64) (answered, wrong, outOfScope int) {
	for _, t := range r.Trials {
		if t.Confidence < threshold {
			continue
		}
		if answered++; t.Expected == "" {
			outOfScope++
		} else if !t.Right {
			wrong++
		}
	}
	return answered, wrong, outOfScope
}

// mostMistakes is how many of the surest wrong replies are shown.
const mostMistakes = 10

// write writes all of it for a person to read.
func (r review) write(w io.Writer) error {
	if r.writePrivacy(w, len(r.Values)+len(r.Withheld)); len(r.Trials) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\nthreshold\tanswered\twrong\toff topic\tfallback\t")
	for tenths := range 10 {
		answered, wrong, outOfScope := r.at(float64(tenths) / 10)
		fmt.Fprintf(table, "%.1f\t%d\t%d\t%d\t%d\t\n", float64(tenths)/10, answered, wrong, outOfScope, len(r.Trials)-answered)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	mistakes := slices.DeleteFunc(slices.Clone(r.Trials), func(t retrieval.Trial) bool { return t.Right })
	slices.SortStableFunc(mistakes, func(a, b retrieval.Trial) int { return cmp.Compare(b.Confidence, a.Confidence) })
	for _, t := range mistakes[:min(len(mistakes), mostMistakes)] {
		fmt.Fprintf(w, "\n%.2f      %s\nreplied:  %s\nexpected: %s\n", t.Confidence, text.OneLine(t.Question), text.OneLine(t.Reply), cmp.Or(text.OneLine(t.Expected), "the fallback"))
	}
	fmt.Fprintln(w)
	if answered, wrong, outOfScope := r.at(r.Threshold); r.Threshold != retrieval.Calibrated {
		fmt.Fprintf(w, "proposed: --set reply.threshold=%.2f, which answers %d of %d held-out turns, %d of them otherwise than expected\n", r.Threshold, answered, len(r.Trials), wrong+outOfScope)
	}
	return nil
}
