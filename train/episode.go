package train

import (
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/train/autodiff"
)

// Episode is a few dialogues of one domain, and the verbs of gradient-based meta-learning.
type Episode struct {
	Support, Query []model.Tree
	Start          Vector // the weights that are being meta-learned
	// Dialogues are Support and Query as text, with their domain and task.
	Dialogues episodes.Episode

	ctx        context.Context
	observe    func(Report) // may be nil
	parameters map[string]*parameter
	latest     model.Loss
	loop       *innerLoop
	inner      Adaptation
	objective  model.Objective
	seed       uint64     // of dropout, so that a gradient can be taken again
	loss       model.Loss // of the latest query, or else of the first gradient; and all tokens
}

// Adapt returns the weights after the inner loop on some dialogues, each with the others as its
// memory. It is the loop of the function Adapt, under the settings train.inner.
func (e *Episode) Adapt(dialogues []model.Tree) (Vector, error) { return e.adapt(dialogues, e.observe) }

func (e *Episode) adapt(dialogues []model.Tree, observe func(Report)) (Vector, error) {
	w := e.loop
	w.load(e.Start)
	w.prepare(e.inner)
	err := e.inner.run(e.ctx, w.optimizer, observe, func() (model.Loss, error) { return e.differentiate(dialogues, false) })
	return w.weightsOf(w.own), err
}

// Gradient returns the gradient of the dialogues' loss at some weights.
func (e *Episode) Gradient(at Vector, dialogues []model.Tree) (Vector, error) {
	e.loop.load(at)
	_, err := e.differentiate(dialogues, false)
	return e.loop.gradient(), err
}

// QueryGradient returns the gradient of the query set's loss at some weights. The support set is in
// the memory, and the gradient flows through it, unless the loss leaves the memory out.
func (e *Episode) QueryGradient(at Vector) (Vector, error) {
	dialogues := slices.Clone(e.Query)
	if m := generatorOf(e.loop.model); m == nil || e.objective.LMShare < 1 && !m.Config().NoMemory {
		// They are spread among the queries, since an episode over the token budget runs in parts.
		for i, tree := range e.Support {
			dialogues = slices.Insert(dialogues, i+(2*i+1)*len(e.Query)/(2*len(e.Support)), remembered(tree))
		}
	}
	e.loop.load(at)
	_, err := e.differentiate(dialogues, true)
	return e.loop.gradient(), err
}

// Loss returns the loss that the latest gradient was of: that of Gradient, of QueryGradient, or of Adapt's last step.
func (e *Episode) Loss() model.Loss { return e.latest }

// Parameter returns the present value of one that Step.Parameter has made, or nil.
func (e *Episode) Parameter(name string) *autodiff.Tensor {
	if p := e.parameters[name]; p != nil {
		return p.tensor()
	}
	return nil
}

func (e *Episode) differentiate(dialogues []model.Tree, query bool) (model.Loss, error) {
	loss, err := e.loop.model.Gradient([][]model.Tree{dialogues}, e.objective, e.seed)
	e.latest = loss
	tokens := e.loss.Tokens + loss.Tokens
	if query || e.loss.Tokens == 0 {
		e.loss = loss
	}
	e.loss.Tokens = tokens
	return loss, err
}

// remembered returns a tree that is in the memory and is not scored.
func remembered(tree model.Tree) model.Tree {
	kept := make(model.Tree, len(tree))
	for i, s := range tree {
		kept[i] = model.Segment{Speaker: s.Speaker, Tokens: s.Tokens, Support: s.Weight > 0, Annotated: s.Annotated}
	}
	return kept
}
