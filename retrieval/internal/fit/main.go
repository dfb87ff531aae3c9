// Fit makes the built-in ranker from STAR's training domains, and tests it on its validation domains.
//
//	go run ./retrieval/internal/fit -data DIR -out retrieval/ranker.json
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/retrieval/internal/slots"
)

func main() {
	data := flag.String("data", "data", "the `folder` that holds star.zip")
	out := flag.String("out", "ranker.json", "the `file` to write")
	threads := flag.Int("threads", 0, "0 for all")
	flag.Parse()
	if err := fit(context.Background(), *data, *out, *threads); err != nil {
		log.Fatal(err)
	}
}

func fit(ctx context.Context, data, out string, threads int) error {
	dialogues, err := corpus.Read(filepath.Join(data, "star.zip"), corpus.Options{})
	if err != nil {
		return err
	}
	encoder, err := model.OpenEncoder(ctx, retrieval.DefaultEncoder, model.Device{Threads: threads, CPUPrecision: "bf16"})
	if err != nil {
		return err
	}
	file, fitness, err := retrieval.FitRanker(ctx, encoder, lessons(dialogues, episodes.Train), lessons(dialogues, episodes.Validation))
	if err != nil {
		return err
	}
	fmt.Printf("on the validation domains: %+v\n", fitness)
	return os.WriteFile(out, file, 0o644)
}

const supportSize, queries, manyDialogues = 10, 8, 128

// lessons draws two for each task of a split. The second has no look-ups, like most owners' logs,
// and half its dialogues are of the next task, as a business has several. Two more are DSTC8's
// episodes: many dialogues of the task, and of another of its domain if there is one.
func lessons(dialogues []episodes.Dialogue, split episodes.Split) (all []retrieval.Lesson) {
	byTask, rng := map[string][]episodes.Dialogue{}, rand.New(rand.NewPCG(1, 1))
	dialogues = slices.DeleteFunc(slices.Clone(dialogues), func(d episodes.Dialogue) bool { return episodes.SplitOf(d) != split || len(d.Tasks) > 0 })
	for _, d := range dialogues {
		byTask[d.Task] = append(byTask[d.Task], d)
	}
	const n = supportSize + queries
	tasks := slices.DeleteFunc(slices.Sorted(maps.Keys(byTask)), func(task string) bool { return len(byTask[task]) < 2*n })
	for _, task := range tasks {
		own := byTask[task]
		rng.Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
	}
	for i, task := range tasks {
		own, next := byTask[task], byTask[tasks[(i+1)%len(tasks)]]
		var mixed []episodes.Dialogue
		for j := n; j < 2*n; j += 2 {
			mixed = append(mixed, own[j], next[j+1])
		}
		for j := range mixed {
			mixed[j].Lookups = nil
		}
		for _, drawn := range [][]episodes.Dialogue{own[:n], mixed} {
			all = append(all, retrieval.Lesson{Support: drawn[:supportSize], Queries: drawn[supportSize:], OffTopic: requests(dialogues, drawn[0].Domain, drawn[1].Domain)})
		}
		for _, pool := range [][]episodes.Dialogue{own[n:], next} {
			if pool[0].Domain == own[0].Domain {
				all = append(all, retrieval.Lesson{Support: pool[:min(len(pool), manyDialogues)], Queries: own[:n], Exchanges: true})
			}
		}
	}
	return all
}

// requests returns what the users of the other domains first ask for.
func requests(dialogues []episodes.Dialogue, except ...string) (texts []string) {
	for _, d := range dialogues {
		first := slices.IndexFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.User && len(slots.Topics(t.Text)) > 1 })
		if !slices.Contains(except, d.Domain) && first >= 0 && first <= 2 {
			texts = append(texts, d.Turns[first].Text)
		}
	}
	return texts
}
