package train

import (
	"metatrain/episodes"
	"metatrain/model"
)

// LossRatio returns how many times as many bits the adapted model needs for the speaker's turns in its
// own support set as the model that it was adapted from. Above 1, fine-tuning did harm. It reads a
// spread of eight dialogues at most, with no memory. The base counts as needing a bit a token at least,
// since any step may double a loss that is nearly 0.
func LossRatio(base, adapted *model.Model, support []episodes.Dialogue, speaker episodes.Speaker) (_ float64, err error) {
	if adapted == base {
		return 1, nil
	}
	var bits [2]float64
	var tokens [2]int
	spread := make([]episodes.Dialogue, min(8, len(support)))
	for i := range spread {
		spread[i] = support[i*len(support)/len(spread)]
	}
	for i, m := range []*model.Model{base, adapted} {
		if bits[i], tokens[i], err = m.Surprise(Recipe{Speaker: speaker}.trees(m, spread, nil, nil), nil); err != nil {
			return 0, err
		}
	}
	return bits[1] / max(bits[0], float64(tokens[0]), 1), nil
}
