// Command driver is metatrain's side of interop/race.py, and of the tests against Hugging Face's libraries.
// It stays alive between requests, so that the race can alternate single steps of it and of PyTorch.
//
// It reads one JSON request a line, such as {"do": "step"}, and answers each with one JSON object.
// It computes on GOMAXPROCS threads, or where METATRAIN_RACE_DEVICE says, in the precision
// METATRAIN_RACE_PRECISION if that is set, and exits at the first error.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/model"
)

// request names an action, and holds the arguments of all of them.
type request struct {
	Do           string
	Path, Data   string
	Split        episodes.Split
	Corpora      []string
	Texts        []string
	First, Count int
	Replies      int
	History      []episodes.Turn
	Tree         model.Tree
}

// answer is an action's results. serve adds "seconds", unless the action timed itself.
type answer map[string]any

func main() {
	log.SetFlags(0)
	if err := serve(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func serve(in io.Reader, out io.Writer) error {
	config, err := configs.Load(configs.Default)
	if err != nil {
		return err
	}
	d := &driver{config: config}
	actions := map[string]func(request, answer) error{
		"read": d.read, "write": d.write, "create": d.create, "load": d.load,
		"start": d.start, "batches": d.batches, "step": d.step, "adapt": d.adapt, "episode": d.episode,
		"respond": d.respond, "gather": d.gather, "tokenise": d.tokenise, "multiply": multiply, "trim": d.trim,
		"open": d.open, "rows": d.rows, "encode": d.encode, "decode": d.decode, "stream": stream,
		"encoder": d.openEncoder, "embed": d.embed, "vectors": d.vectors, "logits": d.logits, "gradient": d.gradient,
		"tokenizer": d.openTokenizer, "learn": d.learn, "ids": d.ids,
	}
	requests := json.NewDecoder(in)
	requests.DisallowUnknownFields()
	for {
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		action, known := actions[r.Do]
		if !known {
			return fmt.Errorf("there is no action %q", r.Do)
		}
		a, started := answer{}, time.Now()
		if err := action(r, a); err != nil {
			return fmt.Errorf("%s: %w", r.Do, err)
		}
		if a["seconds"] == nil {
			a["seconds"] = time.Since(started).Seconds()
		}
		if err := json.NewEncoder(out).Encode(a); err != nil {
			return err
		}
	}
}
