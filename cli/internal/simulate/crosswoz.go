package simulate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"text/tabwriter"

	"metatrain/episodes"
	"metatrain/tasks/crosswoz"
)

// PlayCrossWOZ plays conversations in which the user pursues one of CrossWOZ's goals, and reports how many were finished.
func (s *Series) PlayCrossWOZ(ctx context.Context, world *crosswoz.World) error {
	played, err := s.Play(ctx, func(number int, _ *rand.Rand) Scene {
		about, user, system := world.Conversation(number)
		return Scene{About: about, System: system, User: func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
			turn, err := user(ctx, history)
			if errors.Is(err, crosswoz.ErrDone) {
				err = ErrDone
			}
			return turn, err
		}}
	})
	verdicts := make([]crosswoz.Verdict, len(played))
	for i := 0; i < len(played) && err == nil; i++ {
		verdicts[i], err = world.Judge(played[i].Dialogue)
	}
	if err != nil {
		return err
	}
	return writeFinishRates(s.Report(), verdicts)
}

// writeFinishRates writes a table of how many goals were finished, by type.
func writeFinishRates(w io.Writer, verdicts []crosswoz.Verdict) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "goal type\tgoals\tfinished, %\tat fitting venues, %")
	for _, row := range append(crosswoz.GoalTypes(), "overall") {
		var goals, finished, fulfilled float64
		for _, v := range verdicts {
			if row != "overall" && row != v.GoalType {
				continue
			}
			if goals++; v.Finished {
				finished++
			}
			if v.Fulfilled {
				fulfilled++
			}
		}
		if goals > 0 {
			fmt.Fprintf(table, "%s\t%.0f\t%s\t%s\n", row, goals, wilson(finished, goals), wilson(fulfilled, goals))
		}
	}
	return table.Flush()
}

// wilson gives a percentage with its 95% interval by Wilson's method, which holds near 0 and 100 too.
func wilson(hits, n float64) string {
	const z = 1.959964
	centre, margin := hits+z*z/2, z*math.Sqrt(hits*(n-hits)/n+z*z/4)
	return fmt.Sprintf("%.1f (%.1f to %.1f)", 100*hits/n, 100*max(0, centre-margin)/(n+z*z), 100*(centre+margin)/(n+z*z))
}
