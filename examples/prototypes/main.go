// Prototypes is the metatrain command line with one more learner, which adds the loss of prototypical
// networks (Snell, Swersky and Zemel, 2017, arXiv 1703.05175): each query dialogue is to lie nearer to
// the mean of its own domain's support set than to that of another in the step.
//
// In a copy of this folder:
//
//	go work init . PATH/TO/metatrain
//	go run . train --config tiny --set train.learner=prototypes --set train.episodes=4
package main

import (
	"os"
	"slices"

	"metatrain/cli"
	"metatrain/train"
	"metatrain/train/autodiff"
)

type prototypes struct {
	Weight float64 `yaml:"weight"` // train.options.weight
}

func (l *prototypes) Learn(s *train.Step) error {
	batch, width := s.Batch(), s.Model().Config().Width
	projection := s.Parameter("projection", autodiff.Normal(s.Rand(), width, 16, 1/float64(width)))

	var domains []string
	var centres, queries []*autodiff.Tensor
	var classes []int
	for i, e := range s.Episodes() {
		points := s.States(batch[i]).MatMul(projection) // [dialogues, 16], the query last
		support := len(e.Support)
		if !slices.Contains(domains, e.Domain()) {
			domains, centres = append(domains, e.Domain()), append(centres, points.Rows(0, support).MeanRow())
		}
		queries, classes = append(queries, points.Rows(support, support+1)), append(classes, slices.Index(domains, e.Domain()))
	}
	scores := autodiff.Stack(queries...).SquaredDistances(autodiff.Stack(centres...)).Scale(-1)
	if err := s.AddLoss("prototype_loss", scores.CrossEntropy(classes).Scale(l.Weight)); err != nil {
		return err
	}
	s.Log("domains", float64(len(domains)))
	return s.Train(batch, s.Objective())
}

func init() { train.Register("prototypes", func() train.Learner { return &prototypes{Weight: 1} }) }

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
