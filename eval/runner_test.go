package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"metatrain/episodes"
)

// interrupt runs an evaluation until so many targets are answered.
func interrupt(t *testing.T, ds []episodes.Dialogue, o Options, at int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(done, _ int) {
		if done == at {
			cancel()
		}
	}
	if _, err := run(ctx, newWitness(), ds, drawn(t, ds), o); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted run returned %v", err)
	}
}

func TestResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	ds := madeUp(12, "a", "b")
	o := Options{Journal: filepath.Join(t.TempDir(), "journal")}
	interrupt(t, ds, o, 6)
	kept, err := os.ReadFile(o.Journal)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(o.Journal, kept[:len(kept)-9], 0o666); err != nil { // a kill in the middle of a line
		t.Fatal(err)
	}
	interrupt(t, ds, o, 14)

	w, notes := newWitness(), ""
	o.Note = func(message string) { notes += message }
	if got, want := mustRun(t, w, ds, drawn(t, ds), o), mustRun(t, newWitness(), ds, drawn(t, ds), Options{}); !reflect.DeepEqual(got, want) {
		t.Error("the resumed result differs")
	}
	if *w.adaptations != 3 || !strings.Contains(notes, "14 of the 24") {
		t.Errorf("%d adaptations for the last 10 targets, and the notes %q", *w.adaptations, notes)
	}
}

func TestJournalIsTiedToItsEvaluation(t *testing.T) {
	ds, path := madeUp(12, "a"), filepath.Join(t.TempDir(), "journal")
	interrupt(t, ds, Options{Journal: path}, 2)
	other := newWitness()
	other.bits = 9
	_, err := run(t.Context(), other, ds, drawn(t, ds), Options{Journal: path})
	wantError(t, err, "bits: 8 -> 9")
	_, err = run(t.Context(), newWitness(), ds, limited(t, ds, drawn(t, ds), 5), Options{Journal: path})
	wantError(t, err, "test set")
	for said, o := range map[string]Options{"bits only": {BitsOnly: true}, "unadapted baseline": {Baselines: []string{TFIDF}}} {
		o.Journal = path
		_, err := run(t.Context(), newWitness(), ds, drawn(t, ds), o)
		wantError(t, err, said)
	}
	if got := mustRun(t, other, ds, drawn(t, ds), Options{Journal: path, ReplaceJournal: true}).Records[0].Replies[Unadapted].Bits; got != 9 {
		t.Errorf("a replaced journal left an answer of %v bits", got)
	}
}

func TestAJournalOutlivesANewSetting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	if err := os.WriteFile(path, []byte(`{"reply.samples":"24"}`+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, _, err := openJournal(path, identity{"reply.samples": "24", "reply.requote": "false"}, 1, false); err != nil {
		t.Error(err)
	}
	_, _, err := openJournal(path, identity{"reply.samples": "64"}, 1, false)
	wantError(t, err, "24 -> 64")
}

// pipes are ranks in one process: mail[from][to] carries their data.
type pipes struct {
	rank int
	mail [][]chan []byte
}

func (p pipes) Rank() int { return p.rank }
func (p pipes) Size() int { return len(p.mail) }

func (p pipes) Gather(data []byte) (all [][]byte, _ error) {
	for _, to := range p.mail[p.rank] {
		to <- data
	}
	for _, from := range p.mail {
		all = append(all, <-from[p.rank])
	}
	return all, nil
}

func onRanks(size int, work func(Ranks)) {
	mail := make([][]chan []byte, size)
	for i := range size * size {
		mail[i/size] = append(mail[i/size], make(chan []byte, 2))
	}
	var group sync.WaitGroup
	for rank := range size {
		group.Go(func() { work(pipes{rank, mail}) })
	}
	group.Wait()
}

func TestRanksShareTheEpisodes(t *testing.T) {
	ds, path := madeUp(12, "a", "b"), filepath.Join(t.TempDir(), "journal")
	targets := drawn(t, ds)
	want := mustRun(t, newWitness(), ds, targets, Options{})
	interrupt(t, ds, Options{Journal: path}, 5)
	adaptations := make([]int, 3)
	onRanks(3, func(r Ranks) {
		w := newWitness()
		got, err := run(t.Context(), w, ds, targets, Options{Ranks: r, Journal: path})
		if adaptations[r.Rank()] = *w.adaptations; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("rank %d has another result than one process has (error %v)", r.Rank(), err)
		}
	})
	journal, _ := os.ReadFile(path)
	if lines := bytes.Count(journal, []byte("\n")); !slices.Equal(adaptations, []int{2, 2, 1}) || lines != 1+len(targets) {
		t.Errorf("the ranks adapted %v times, and the journal has %d lines", adaptations, lines)
	}
	onRanks(2, func(r Ranks) {
		_, err := run(t.Context(), newWitness(), ds, targets[5*r.Rank():], Options{Ranks: r})
		wantError(t, err, "different evaluations")
	})
}

func TestBitsOnly(t *testing.T) {
	ds, w := madeUp(12, "a"), newWitness()
	full := mustRun(t, w, ds, drawn(t, ds), Options{})
	w.fit = nil // so ranking would panic
	quick := mustRun(t, w, ds, drawn(t, ds), Options{BitsOnly: true})
	if m := quick.Metrics; len(m.Overall) != 2 || m.Overall["bits_per_byte"] != full.Metrics.Overall["bits_per_byte"] || len(m.Baselines) != 1 {
		t.Errorf("the scores are %v, beside %d baselines", m.Overall, len(m.Baselines))
	}
	dir := t.TempDir()
	if err := quick.Write(dir); err != nil || quick.Records[0].Replies[Adapted].Text != "" || len(filesIn(dir, submissionFiles)) > 0 {
		t.Errorf("there are replies (error %v)", err)
	}
}

// loners gives each dialogue a support set of its own, as the official specs do.
func loners(ds []episodes.Dialogue) (targets []episodes.Target) {
	for i, d := range ds {
		targets = append(targets, target(d.ID, 1, ds[(i+1)%len(ds)].ID))
	}
	return targets
}

func TestLimitIsUnbiasedWhereTargetsHaveTheirOwnSupport(t *testing.T) {
	chosen := make([]int, 10)
	for trial := range 1000 { // a domain's name is its seed
		ds := madeUp(10, fmt.Sprint("d", trial, "-"))
		for _, i := range subsample(sit(t)(ds, loners(ds), nil).records, 3) {
			chosen[i]++
		}
	}
	if slices.Min(chosen) < 250 || slices.Max(chosen) > 350 {
		t.Errorf("the targets were chosen %v times, want about 300 each", chosen)
	}
}

func TestManyAdaptationsAreAnnounced(t *testing.T) {
	ds := madeUp(manyAdaptations, "a")
	for limit, want := range map[int]bool{0: true, 20: false} {
		said := false
		mustRun(t, newWitness(), ds, limited(t, ds, loners(ds), limit), Options{BitsOnly: true, Note: func(m string) { said = strings.Contains(m, "adapt.steps=0") }})
		if said != want {
			t.Errorf("with the limit %d, announced: %v", limit, said)
		}
	}
}
