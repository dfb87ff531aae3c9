package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/hub"
	"metatrain/model"
	"metatrain/train"
)

// driver is what lasts from one request to the next.
type driver struct {
	config  configs.Config
	splits  map[episodes.Split][]episodes.Dialogue
	agent   *agent.Agent
	trainer *train.Trainer
	texts   []string
	encoder *model.Encoder
	files   *hub.Model // for their tokenizer

	model  *model.Model // of the Llama family, as it answers
	ends   []int32      // the tokens that may end a reply
	prefix *model.Memory
}

// read takes the preset or file Path as the configuration, and reads its corpora from Data.
func (d *driver) read(r request, a answer) (err error) {
	if d.config, err = configs.Load(r.Path); err != nil {
		return err
	}
	d.splits = map[episodes.Split][]episodes.Dialogue{}
	for _, name := range slices.Sorted(maps.Keys(d.config.Data.Corpora)) {
		dialogues, err := corpus.Load(r.Data, name)
		if err != nil {
			return err
		}
		for _, dialogue := range dialogues {
			if split := episodes.SplitOf(dialogue); split == episodes.Train || split == episodes.Validation {
				d.splits[split] = append(d.splits[split], dialogue)
			}
		}
	}
	a["dialogues"] = len(d.splits[episodes.Train])
	return nil
}

// write saves Count dialogues of a Split to Path, from the First on, with only what was said.
// Where they run out, they start again under new ids.
func (d *driver) write(r request, _ answer) error {
	from, dialogues := d.splits[r.Split], make([]episodes.Dialogue, r.Count)
	if len(from) == 0 {
		return fmt.Errorf("the corpora have no split %q", r.Split)
	}
	for i := range dialogues {
		source := from[(r.First+i)%len(from)]
		dialogues[i] = episodes.Dialogue{ID: fmt.Sprint("d", r.First+i), Domain: source.Domain, Task: source.Task}
		for _, turn := range source.Turns {
			dialogues[i].Turns = append(dialogues[i].Turns, episodes.Turn{Speaker: turn.Speaker, Text: turn.Text})
		}
	}
	var lines bytes.Buffer
	if err := corpus.Write(&lines, dialogues); err != nil {
		return err
	}
	return os.WriteFile(r.Path, lines.Bytes(), 0o666)
}

// create saves an untrained model to Path, with all the vocabulary that the configuration names.
func (d *driver) create(r request, _ answer) error {
	dialogues, shape := d.splits[episodes.Train], d.config.Model
	created, err := agent.Start(context.Background(), shape, d.config.Agent(), dialogues, model.Device{Kind: "cpu"})
	if err == nil && created.Model().Config().Vocabulary < shape.Vocabulary {
		created, err = agent.Start(context.Background(), shape, d.config.Agent(), append(slices.Clip(dialogues), nonsense(shape.Vocabulary)), model.Device{Kind: "cpu"})
	}
	if err != nil {
		return err
	}
	return created.Save(r.Path)
}

// nonsense returns a dialogue of that many made-up words, to fill a vocabulary such as GPT-2's,
// which is larger than the corpora's. Each word comes twice, so that it is worth a token.
func nonsense(words int) episodes.Dialogue {
	var text strings.Builder
	rng := rand.New(rand.NewPCG(0, 0))
	for range words {
		word := []byte{' '}
		for range 5 {
			word = append(word, byte('a'+rng.IntN(26)))
		}
		text.Write(bytes.Repeat(word, 2))
	}
	return episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: text.String()}}}
}

func device() model.Device {
	return model.Device{Kind: cmp.Or(os.Getenv("METATRAIN_RACE_DEVICE"), "cpu"), CPUPrecision: os.Getenv("METATRAIN_RACE_PRECISION")}
}

// load opens the checkpoint or the pretrained model at Path.
func (d *driver) load(r request, a answer) (err error) {
	if d.agent, err = agent.Open(context.Background(), r.Path, model.Config{}, d.config.Agent(), device()); err != nil {
		return err
	}
	params := d.agent.Model().Params()
	a["parameters"], a["device"], a["go"] = params.Count(), params.Device.Name(), runtime.Version()
	return nil
}

// start readies for meta-training the loaded model, or else the configuration's pretrained one.
func (d *driver) start(_ request, a answer) (err error) {
	c := d.config
	if d.agent == nil {
		if d.agent, err = agent.Start(context.Background(), c.Model, c.Agent(), d.splits[episodes.Train], device()); err != nil {
			return err
		}
	}
	a["device"] = d.agent.Network().Params().Device.Name()
	d.trainer, err = train.New(d.agent.Network(), d.splits[episodes.Train], c.Data.Corpora, c.Agent().Recipe(), c.Train)
	return err
}

// batches saves to Path the first Count batches, and all else that PyTorch needs to take the same steps.
func (d *driver) batches(r request, _ answer) error {
	batches := make([][][]model.Tree, r.Count)
	for step := range batches {
		batches[step] = d.trainer.Batch(step)
	}
	return writeJSON(r.Path, map[string]any{
		"batches": batches, "loss": d.config.Loss, "schedule": d.config.Train, "steps": d.trainer.Steps(),
		"model": d.config.Model, "seed": d.config.Seed,
	})
}

// gather collects every turn of the Corpora in Data, and saves the texts to Path.
func (d *driver) gather(r request, a answer) error {
	for _, name := range r.Corpora {
		dialogues, err := corpus.Load(r.Data, name)
		if err != nil {
			return err
		}
		for _, dialogue := range dialogues {
			for _, turn := range dialogue.Turns {
				d.texts = append(d.texts, turn.Text)
			}
		}
	}
	a["texts"] = len(d.texts)
	return writeJSON(r.Path, d.texts)
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	return cmp.Or(err, os.WriteFile(path, data, 0o666))
}

// trim hands unused memory back, so that what setting up needed is not counted as work's.
func (*driver) trim(request, answer) error {
	debug.FreeOSMemory()
	return nil
}
