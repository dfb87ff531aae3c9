package eval

import (
	"context"

	"metatrain/episodes"
	"metatrain/internal/output"
)

// Episode is what a system is given to answer some targets. It holds no true answer, though a later
// target's context may hold an earlier one's.
type Episode struct {
	Number  int                 `json:"episode"`
	Support []episodes.Dialogue `json:"support"`
	Targets []Query             `json:"targets"`
}

// Query is a target as it is asked. Its Prediction has the same Dialogue and Turn.
type Query struct {
	Dialogue string           `json:"dlg_id"`
	Turn     int              `json:"predict_turn"`
	Domain   string           `json:"domain"`
	Speaker  episodes.Speaker `json:"speaker"`
	Context  []episodes.Turn  `json:"context"`
}

// Episodes returns the test for another system to answer, in the order in which [Test.ScorePredictions]
// takes the answers. A support set whose targets are not next to each other comes more than once.
func (t Test) Episodes(ctx context.Context, o Options) (all []Episode, _ error) {
	e, err := t.begin(ctx, o)
	if err != nil {
		return nil, err
	}
	for i, r := range e.records {
		if i == 0 || r.Episode != e.records[i-1].Episode {
			all = append(all, Episode{Number: r.Episode, Support: append([]episodes.Dialogue{}, t.lessons(e.support(r))...)})
		}
		last := &all[len(all)-1]
		last.Targets = append(last.Targets, Query{r.Dialogue, r.Turn, r.Domain, r.Speaker, r.Context})
	}
	return all, nil
}

// WriteEpisodes writes a file with one episode a line, whole or not at all.
func WriteEpisodes(path string, all []Episode) error {
	lines, err := jsonLines(all)
	if err != nil {
		return err
	}
	return output.WriteFile(path, lines)
}
