package simulate

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/retrieval"
)

// until speaks until a conversation has so many turns, and then returns err.
func until(turns int, err error) Side {
	return Side(func(_ context.Context, history []episodes.Turn) (episodes.Turn, error) {
		if len(history) >= turns {
			return episodes.Turn{}, err
		}
		return episodes.Turn{Text: "word"}, nil
	})
}

func TestEndings(t *testing.T) {
	broken, talker := errors.New("broken"), until(100, nil)
	for name, c := range map[string]struct {
		scene  Scene
		turns  int
		ending Ending
		err    error
	}{
		"done":               {Scene{User: until(4, ErrDone), System: talker}, 4, Done, nil},
		"done at the limit":  {Scene{User: until(6, ErrDone), System: talker}, 6, Done, nil},
		"limit":              {Scene{User: talker, System: talker}, 6, TurnLimit, nil},
		"limit when greeted": {Scene{User: talker, System: talker, SystemOpens: true}, 6, TurnLimit, nil},
		"failure":            {Scene{User: talker, System: until(3, broken)}, 3, Failed, broken},
	} {
		got, err := c.scene.Play(t.Context(), 6)
		if len(got.Turns) != c.turns || got.Ending != c.ending || !errors.Is(err, c.err) {
			t.Fatalf("%s: got %+v, %v", name, got, err)
		}
		for i, turn := range got.Turns {
			if (turn.Speaker == episodes.System) != (i%2 == 0 == c.scene.SystemOpens) {
				t.Errorf("%s: turn %d is the %s's", name, i, turn.Speaker)
			}
		}
	}
}

func TestInterruptionKeepsWhatWasSaid(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	system := Side(func(context.Context, []episodes.Turn) (episodes.Turn, error) {
		cancel()
		return episodes.Turn{Text: "last"}, nil
	})
	c, err := Scene{User: until(100, nil), System: system}.Play(ctx, 6)
	if len(c.Turns) != 2 || c.Ending != Interrupted || c.Finished() || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAUserVariesAndDoesNotRepeatItself(t *testing.T) {
	var candidates []retrieval.Candidate
	for _, text := range []string{"Thanks!", "thanks", "a", "b", "c", "d"} {
		candidates = append(candidates, retrieval.Candidate{Text: text})
	}
	rng := rand.New(rand.NewPCG(1, 1))
	var chosen []string
	for range 50 {
		chosen = append(chosen, choose(candidates, []string{"Thanks."}, rng))
	}
	if slices.Sort(chosen); !slices.Equal(slices.Compact(chosen), []string{"a", "b", "c"}) {
		t.Errorf("chose among %q", slices.Compact(chosen))
	}
	if got := choose(candidates[:2], []string{"Thanks."}, rng); got != "Thanks!" {
		t.Errorf("with nothing new to say: %q", got)
	}
}

// The model is all but untrained, so this holds the words' vote and the lengths to the rule.
func TestClosingsAreRecognisedInUnseenDialogues(t *testing.T) {
	a, err := agent.LoadOn("../../testdata/format1/adapted", model.Device{Kind: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	dialogues := corpus.Demo()[:30]
	c, err := NewUsers(t.Context(), a, dialogues[:10])
	if err != nil {
		t.Fatal(err)
	}
	exact := 0
	for _, d := range dialogues[10:] {
		for turn := 1; turn <= len(d.Turns); turn += 2 {
			done, err := c.isDone(t.Context(), d.Turns[:turn])
			if err != nil {
				t.Fatal(err)
			}
			if done && turn == len(d.Turns) {
				exact++
			} else if done {
				break
			}
		}
	}
	if exact < 14 {
		t.Errorf("stopped at the true end of %d dialogues in 20", exact)
	}
}
