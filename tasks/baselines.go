package tasks

import (
	"context"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/retrieval"
)

// Unadapted is the baseline that answers as the model does, but has not seen the support set.
func Unadapted(answer func(*agent.Agent) Answerer) Baseline {
	return Baseline{"unadapted", func(base *agent.Agent, _ []episodes.Dialogue) Answerer { return answer(base) }}
}

// Nearest is the baseline that copies the support target whose context has the most similar words.
func Nearest() Baseline {
	return Baseline{"tfidf", func(_ *agent.Agent, support []episodes.Dialogue) Answerer {
		index := retrieval.NewLexical(support, Target)
		return func(_ context.Context, asked episodes.Dialogue) (string, error) {
			if nearest := index.Nearest(asked.Turns, 1); len(nearest) > 0 {
				return nearest[0], nil
			}
			return "", nil
		}
	}}
}
