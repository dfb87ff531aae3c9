package train

import "metatrain/model/matcher"

// anil (Raghu et al., 2020) adapts only the head, and meta-learns all. It is first-order here. The
// output layer is tied to the input embeddings, so those adapt with it. The body's inner rates are
// saved as 0, so that later adaptation leaves it alone too. A matcher's head is what its own inner loop tunes.
type anil struct {
	Head []string `yaml:"head"` // prefixes of parameters' names; none for the usual ones
}

func (l *anil) check(t *Trainer) error { return checkPrefixes("train.options.head", l.Head, t.model) }

func (l *anil) Learn(s *Step) error {
	head, body := l.Head, map[string]float64{}
	if len(head) == 0 && s.Model() != nil {
		head = []string{"wte", "ln_f", "choice", "memory"}
	}
	for _, p := range s.Network().Params().List {
		if inHead := startsWithAny(p.Name, head) || len(head) == 0 && matcher.Adapts(p.Name); !inHead {
			body[p.Name] = 0
		}
	}
	s.Network().SetRates(body)
	return new(fomaml).Learn(s)
}
