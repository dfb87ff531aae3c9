package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/episodes/schema"
	"metatrain/experiment/internal/track"
	"metatrain/internal/checkpoint"
	"metatrain/internal/kernel"
	"metatrain/internal/output"
	"metatrain/retrieval"
	"metatrain/train"
)

// Adaptation teaches a model a new domain, and saves it with its support set.
type Adaptation struct {
	Model string   // as Runner.Open takes it
	Set   []string // assignments to its settings

	Support []string                  // paths of dialogues
	Reading corpus.Options            // for those
	Read    func([]episodes.Dialogue) // if set, is shown them before the work starts
	Schema  string                    // a file of a task's replies and their order, to write more dialogues from

	Out        string
	Overwrite  bool
	Standalone bool // save the weights that could be left with the base model too
	Track      configs.Tracking
}

// Adapt returns the agent that it has saved.
func (r Runner) Adapt(ctx context.Context, a Adaptation) (adapted *agent.Agent, err error) {
	if len(a.Support) == 0 && a.Schema == "" || a.Out == "" {
		return nil, invalidf("--support and --out are needed; --schema may take the place of --support")
	}
	defer kernel.Recover(&err)
	r = r.complete()
	base, err := r.OpenWith(ctx, a.Model, a.tune, a.Set...)
	if err == nil && r.Device.CPUPrecision == "" && base.Model() != nil && r.deviceOf(base).CPUPrecision == "int8" && a.savesBackbone(base) {
		r.Device.CPUPrecision = "bf16" // so that what is saved has not been through 8 bits
		base, err = r.OpenWith(ctx, a.Model, a.tune, a.Set...)
	}
	if err := cmp.Or(err, a.checkFolder()); err != nil {
		return nil, err
	}
	if a.Standalone && base.Model() == nil {
		return nil, invalidf("--standalone cannot copy a sentence encoder, which a bot always points to: leave the flag out")
	}
	settings := base.Settings()
	support, err := a.readSupport(ctx, settings)
	if err != nil {
		return nil, err
	}
	unlock, err := output.Lock(a.Out, a.checkFolder)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if base, err = base.KeepingMarks(a.Out); err != nil {
		return nil, err
	}
	spec := track.Spec{Kind: "adapt", Dir: a.Out, Config: settings, Tracking: a.Track, Seed: settings.Seed, Model: a.Model, Data: append(slices.Clip(a.Support), a.Schema)}
	err = r.record(spec, func(run *track.Run) (err error) {
		r.Announce(base)
		r.notef("adapting to %d dialogues, to speak as %s", len(support), settings.Speaker)
		adapted, err = r.AdaptTo(ctx, base, support, func(step train.Report) { run.Log(step.Step, map[string]float64{"adapt/loss": step.Loss}) })
		if err == nil {
			err = a.save(r, adapted)
		}
		if err == nil {
			run.Artifact("model", a.Out, track.Checkpoint, track.Dialogues) // an adapted model carries its support set
		}
		return err
	})
	return adapted, err
}

// AdaptTo is agent.Adapt with the notes that a user needs. It refuses a model that fine-tuning has ruined.
func (r Runner) AdaptTo(ctx context.Context, base *agent.Agent, support []episodes.Dialogue, observers ...func(train.Report)) (*agent.Agent, error) {
	r, settings := r.complete(), base.Settings()
	if !settings.Reply.IsBot() || settings.Speaker != episodes.System || settings.Reply.Sources != "" { // else nothing reads the prefix
		r.notePrefix(base, support)
	}
	adapted, err := base.Adapt(ctx, support, append(slices.Clip(observers), func(step train.Report) {
		if seen := step.Steps * settings.Adapt.Dialogues; step.Step == 1 && seen < len(support) && settings.Adapt.Steps > 0 {
			r.notef("note: fine-tuning sees %d of them, and the memory all; raise adapt.steps to see more", seen)
		}
		r.Progress(Progress{"step", step.Step, step.Steps, fmt.Sprintf("loss %.3f", step.Loss)})
	})...)
	if err == nil {
		err = r.noteBot(ctx, adapted)
	}
	if err != nil || base.Model() == nil { // an encoder alone has no loss
		return adapted, err
	}
	if added := adapted.Model().Config().Vocabulary - base.Model().Config().Vocabulary; added > 0 {
		r.notef("the vocabulary fitted this text badly, and has gained %d tokens", added)
	}
	switch ratio, err := train.LossRatio(base.Model(), adapted.Model(), support, settings.Speaker); {
	case err != nil:
		return nil, err
	case !(ratio < 2):
		return nil, fmt.Errorf("fine-tuning ruined the model, whose loss on the support set ended %.3g times as high as it began: lower adapt.rate", ratio)
	case ratio > 1:
		r.notef("warning: the loss on the support set ended %.1f%% above where it began: lower adapt.rate", 100*(ratio-1))
	}
	return adapted, nil
}

// noteBot warns of a table's rows that contradict each other, and says so if another encoder than the chosen one answers.
func (r Runner) noteBot(ctx context.Context, a *agent.Agent) error {
	s := a.Settings().Reply
	if s.ReadsAsTable(a.Support()) {
		for _, rows := range retrieval.Conflicts(a.Support()) {
			r.notef("warning: the question %q has two answers, %q in row %s and %q in row %s; the bot gives the second",
				rows[0].Turns[0].Text, rows[0].Turns[1].Text, rows[0].ID, rows[1].Turns[1].Text, rows[1].ID)
		}
	}
	encoder, err := a.MatcherEncoder(ctx)
	if encoder != "" && encoder != s.Encoder {
		r.notef("note: %s has no matcher, so the built-in one on %s answers these dialogues", s.Encoder, encoder)
	}
	return err
}

// tune has a model speak a schema's side, and in its words: a blank must stay as it is written.
func (a Adaptation) tune(s *agent.Settings) {
	if a.Schema == "" {
		return
	}
	s.Speaker, s.Reply.OnlySupport = episodes.System, true
	// A graph has one right reply, which the last turns give away. Samples and more neighbours would outvote it.
	s.Reply.Samples, s.Reply.ByState, s.Reply.Precedents = 0, 0, 2
}

func (a Adaptation) readSupport(ctx context.Context, s agent.Settings) ([]episodes.Dialogue, error) {
	a.Reading.Support = new(corpus.SupportSize)
	support, err := ReadDialogues(ctx, a.Reading, a.Support...)
	if err != nil {
		return nil, err
	}
	if orIgnore(a.Read)(support); a.Schema != "" {
		task, err := schema.Read(a.Schema)
		if err != nil {
			return nil, err
		}
		support = append(support, task.Dialogues(rand.New(rand.NewPCG(s.Seed, 0)))...)
	}
	if !slices.ContainsFunc(support, func(d episodes.Dialogue) bool {
		return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return s.Speaker.Includes(t.Speaker) })
	}) {
		return nil, fmt.Errorf("%s has no turn of the speaker %q to learn from: check --speaker", strings.Join(a.Support, ", "), s.Speaker)
	}
	return support, nil
}

// savesBackbone reports whether the adapted model will hold the transformer's weights itself.
func (a Adaptation) savesBackbone(base *agent.Agent) bool {
	tuning, has := base.Settings().Adapt, base.Model().Config().LoRA
	whole := tuning.LoRA.Rank == 0 && has.Rank == 0
	merges := tuning.LoRA.Rank > 0 && has.Rank > 0 && (tuning.LoRA.Rank != has.Rank || !slices.Equal(tuning.LoRA.Targets, has.Targets))
	return a.Standalone || tuning.Steps > 0 && (whole || merges)
}

func (a Adaptation) checkFolder() error {
	switch {
	case Training{Out: a.Out}.holdsRun():
		return fmt.Errorf("%s holds a training run: choose another --out", a.Out)
	case checkpoint.Exists(a.Out) && !a.Overwrite:
		return fmt.Errorf("%s already holds a model: choose another --out, or pass --overwrite", a.Out)
	}
	return checkpoint.Writable(a.Out)
}

func (a Adaptation) save(r Runner, adapted *agent.Agent) error {
	runtime.GC() // so that the copy for saving takes the place of the gradients and moments
	if a.Standalone || adapted.Model() == nil {
		return adapted.Save(a.Out)
	}
	base, err := adapted.SaveLinked(a.Out)
	if err == nil && base != "" {
		r.notef("note: %s needs its base, %s, to stay as it is; --standalone saves a whole model", a.Out, base)
	}
	return err
}
