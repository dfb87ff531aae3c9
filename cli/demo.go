package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"metatrain/configs"
	"metatrain/eval"
	"metatrain/experiment"
	"metatrain/internal/text"
)

func newDemoCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "demo",
		Short: "See the whole pipeline work, on a built-in generated corpus",
		Long: `Meta-train a tiny bot on a built-in corpus, adapt it to a domain that it never saw, and show its
scores and replies before and after. It needs no network and no data. The corpus is generated from
templates, so its scores say nothing about real dialogues.`,
		Example: `  metatrain demo
  metatrain demo --out my-demo`,
	}, settingFlags, deviceFlags)
	out := c.Flags().String("out", "", "the `folder` for the model, the results and the report (default: a new one in the user's cache)")
	return c.does(func([]string) error {
		c.config = "demo"
		config, err := c.loadConfig()
		if err == nil && *out == "" {
			*out, err = experiment.ScratchDir("demo")
		}
		if err != nil {
			return err
		}
		return c.runDemo(config, *out)
	})
}

func (c *call) runDemo(config configs.Config, dir string) error {
	w := c.OutOrStdout()
	run, results, page := filepath.Join(dir, "model"), filepath.Join(dir, "results"), filepath.Join(dir, "report.html")
	if _, err := os.Stat(run); err == nil {
		return fmt.Errorf("%s already holds a demo: choose another --out", dir)
	}
	fmt.Fprintln(w, "1. Meta-training a tiny bot on a generated corpus (templates, not real conversations).")
	if err := c.Train(c.Context(), experiment.Training{Config: config, Out: run}); err != nil {
		return err
	}
	fmt.Fprint(w, "\n2. Adapting it to ten dialogues of plant_care, a domain that it never trained on.\n\n")
	scored, err := c.Evaluate(c.Context(), experiment.Evaluation{Model: run, TestSet: experiment.TestSet{Suite: "demo", Limit: 100}, Out: results})
	if err != nil {
		return err
	}
	if err := scored[0].Metrics.WriteTable(w); err != nil {
		return err
	}
	fmt.Fprintln(w, "\n3. Some replies. Before adapting it does not know this domain's words, and TF-IDF can only repeat a support reply.")
	showReplies(w, scored[0].Records)
	if err := (experiment.Report{Runs: []string{run, results}, Out: page}).Write(); err != nil {
		return err
	}
	return c.show("\nThe report:  %s\nThe model:   %s", page, run)
}

// showReplies prints evenly spaced targets, whatever their quality.
func showReplies(w io.Writer, records []eval.Record) {
	const shown = 4
	for i := range min(shown, len(records)) {
		r := records[i*len(records)/shown]
		fmt.Fprintln(w)
		for _, turn := range r.Context[max(0, len(r.Context)-2):] {
			fmt.Fprintf(w, "   %-11s %s\n", turn.Speaker+":", turn.Text)
		}
		after := r.Replies[eval.Adapted]
		fmt.Fprintf(w, "   true reply: %s\n   TF-IDF:     %s\n   before:     %s\n   after:      %s  [%s]\n",
			r.Reference, r.Replies[eval.TFIDF].Text, text.OneLine(r.Replies[eval.Unadapted].Text), text.OneLine(after.Text), after.Source)
	}
}
