// Experiment is a whole study with no command line: it trains two learners with two seeds each, tests
// them on a domain of its own choice, and prints their paired difference.
//
// In a copy of this folder:
//
//	go work init . PATH/TO/metatrain
//	go run .
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"

	"metatrain/configs"
	"metatrain/experiment"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := study(ctx, os.Stdout, "runs")
	if stop(); err != nil {
		log.Fatal(err)
	}
}

// study resumes whatever an earlier call has left in dir. The assignments change every run's settings.
func study(ctx context.Context, w io.Writer, dir string, assignments ...string) error {
	runner := experiment.Runner{Note: func(message string) { log.Print(message) }}
	heldOut := []string{"ferry"}
	var results []string
	for _, learner := range []string{"joint", "memory"} {
		for seed := range uint64(2) {
			config, err := configs.Load("tiny")
			if err != nil {
				return err
			}
			config.Seed, config.Train.Learner, config.Data.TestDomains = seed, learner, heldOut
			if err := experiment.Set(&config, assignments...); err != nil {
				return err
			}
			run := filepath.Join(dir, fmt.Sprint(learner, "-", seed))
			if err := runner.Train(ctx, experiment.Training{Config: config, Out: run, Resume: true}); err != nil {
				return err
			}
			test := experiment.Evaluation{
				Model: run, Set: []string{"adapt.steps=0"}, BitsOnly: true, Out: run + "-test", Overwrite: true,
				TestSet: experiment.TestSet{Suite: "demo", Domains: heldOut, Episodes: 3, Targets: 10},
			}
			if _, err := runner.Evaluate(ctx, test); err != nil {
				return err
			}
			results = append(results, learner+"="+test.Out)
		}
	}
	comparisons, err := experiment.Compare(results, "bits_per_byte")
	if err != nil {
		return err
	}
	if err := comparisons.Write(w, "markdown"); err != nil {
		return err
	}
	return experiment.Report{Runs: []string{dir}, Out: filepath.Join(dir, "report.html")}.Write()
}
