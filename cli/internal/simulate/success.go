package simulate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"text/tabwriter"

	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/retrieval"
	"metatrain/tasks"
	"metatrain/tasks/crosswoz"
)

// PlayCrossWOZ plays conversations in which the user pursues one of CrossWOZ's goals, and reports how many were finished.
func (s *Series) PlayCrossWOZ(ctx context.Context, world *crosswoz.World) error {
	played, err := s.Play(ctx, func(number int, _ *rand.Rand) Scene {
		about, user, system := world.Conversation(number)
		return Scene{About: about, User: user, System: system}
	})
	if err != nil {
		return err
	}
	byType := map[string][]crosswoz.Verdict{}
	for _, c := range played {
		v, err := world.Judge(c.Dialogue)
		if err != nil {
			return err
		}
		byType[v.GoalType], byType["overall"] = append(byType[v.GoalType], v), append(byType["overall"], v)
	}
	table := tabwriter.NewWriter(s.report(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "goal type\tgoals\tfinished, %\tat fitting venues, %")
	for _, row := range append(crosswoz.GoalTypes(), "overall") {
		if verdicts, n := byType[row], len(byType[row]); n > 0 {
			finished := list.Count(verdicts, func(v crosswoz.Verdict) bool { return v.Finished })
			fulfilled := list.Count(verdicts, func(v crosswoz.Verdict) bool { return v.Fulfilled })
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", row, n, wilson(finished, n), wilson(fulfilled, n))
		}
	}
	return table.Flush()
}

// PlayGoals plays the goals in turn, says how many were reached, and why each of the others was not.
// The users, if there are any, say what a goal has no answer to.
func (s *Series) PlayGoals(ctx context.Context, goals []Goal, encoder retrieval.Encoder, system func(*rand.Rand) tasks.Bot, users *Users) error {
	played, err := s.Play(ctx, func(number int, rng *rand.Rand) Scene {
		var improvise Side
		if users != nil {
			improvise = users.Scene(nil, false, rng).User
		}
		return goals[(number-1)%len(goals)].Scene(encoder, system(rng), improvise)
	})
	if err != nil {
		return err
	}
	reached := len(played)
	for _, c := range played {
		if c.Reached == nil || !*c.Reached {
			reached--
			fmt.Fprintln(s.report(), text.OneLine(fmt.Sprintf("%s (%s): %s", c.ID, c.Task, c.Missed)))
		}
	}
	_, err = fmt.Fprintf(s.report(), "goals reached: %d of %d; in percent, %s\n", reached, len(played), wilson(reached, len(played)))
	return err
}

// wilson gives a percentage with its 95% interval by Wilson's method, which holds near 0 and 100 too.
func wilson(successes, trials int) string {
	const z = 1.959964
	hits, n := float64(successes), float64(trials)
	centre, margin := hits+z*z/2, z*math.Sqrt(hits*(n-hits)/n+z*z/4)
	return fmt.Sprintf("%.1f (%.1f to %.1f)", 100*hits/n, 100*max(0, centre-margin)/(n+z*z), 100*(centre+margin)/(n+z*z))
}
