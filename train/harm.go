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
	for i, m := range []*model.Model{base, adapted} {
		trees := make([]model.Tree, min(8, len(support)))
		for n := range trees {
			turns := support[n*len(support)/len(trees)].Turns
			trees[n] = m.Tree(turns)
			for j, turn := range turns {
				if speaker.Includes(turn.Speaker) {
					trees[n][j].Weight = 1
				}
			}
		}
		if bits[i], tokens[i], err = m.Surprise(trees, nil); err != nil {
			return 0, err
		}
	}
	return bits[1] / max(bits[0], float64(tokens[0]), 1), nil
}
