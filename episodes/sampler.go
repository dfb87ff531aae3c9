package episodes

import (
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// Episode is a few dialogues to adapt on and a few others, of the same domain, to predict.
type Episode struct {
	Support, Query []Dialogue
	Pure           bool // drawn from one task, rather than from anywhere in the domain
}

// Domain returns the domain of the episode's dialogues, or "" if they have several.
func (e Episode) Domain() string {
	all := slices.Concat(e.Support, e.Query)
	if len(all) == 0 || slices.ContainsFunc(all, func(d Dialogue) bool { return d.Domain != all[0].Domain }) {
		return ""
	}
	return all[0].Domain
}

// SamplerConfig says what episodes to draw.
type SamplerConfig struct {
	Support, Query int     // dialogues in each set
	PureShare      float64 // the share of episodes drawn from one task, as far as tasks are large enough
	// Weights says how often a pass draws each corpus: 2 is twice, 0.5 a fresh half of it, and 0
	// never. A corpus that is not named has weight 1.
	Weights map[string]float64
	Seed    uint64
}

// maxWeight keeps a slip of the keyboard from drawing a pass that fills the memory.
const maxWeight = 1000

// Sampler draws episodes without replacement: each pass shuffles every domain and cuts it into
// episodes, leaving over fewer dialogues than fill an episode. (A PureShare of 1 leaves
// that many of each task.) It is safe for concurrent use.
type Sampler struct {
	config  SamplerConfig
	corpora map[string][]*domain
	perPass int

	mu     sync.Mutex
	passes [2]pass // a batch may straddle two
}

type pass struct {
	number int
	draws  []draw
}

// draw is an episode before it is split into its support and its query.
type draw struct {
	dialogues []*Dialogue
	pure      bool
}

// NewSampler returns a sampler over those of ds that have turns. It does not look at splits: pass
// only what may be trained on. The caller must not change ds afterwards.
func NewSampler(ds []Dialogue, c SamplerConfig) (*Sampler, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	c.Weights = maps.Clone(c.Weights)
	domains, err := groupByDomain(ds)
	if err != nil {
		return nil, err
	}
	s := &Sampler{config: c, corpora: map[string][]*domain{}}
	for _, g := range domains {
		if err := c.checkSize(g); err != nil && c.weight(g.corpus) > 0 {
			return nil, err
		}
		s.corpora[g.corpus] = append(s.corpora[g.corpus], g)
	}
	if s.perPass = len(s.draws(0)); s.perPass == 0 {
		return nil, errors.New("no episode can be drawn: no dialogue has turns, or the corpus weights are too low")
	}
	return s, nil
}

func (c SamplerConfig) check() error {
	if c.Support < 0 || c.Query < 1 || c.size() < 1 {
		return fmt.Errorf("an episode needs a support of 0 or more and a query of 1 or more, not %d and %d", c.Support, c.Query)
	}
	if !(c.PureShare >= 0 && c.PureShare <= 1) {
		return fmt.Errorf("the share of pure-task episodes must be from 0 to 1, not %v", c.PureShare)
	}
	for corpus, w := range c.Weights {
		if !(w >= 0 && w <= maxWeight) {
			return fmt.Errorf("the weight of corpus %q must be from 0 to %d, not %v", corpus, maxWeight, w)
		}
	}
	return nil
}

func (c SamplerConfig) checkSize(g *domain) error {
	have, where := g.size, ""
	if c.PureShare == 1 {
		have, where = 0, " in its largest task"
		for _, task := range g.tasks {
			have = max(have, len(task))
		}
	}
	if have < c.size() {
		return fmt.Errorf("%v is too small: it has %d dialogues%s and an episode needs %d (%d support, %d query); add dialogues or lower the support size",
			g, have, where, c.size(), c.Support, c.Query)
	}
	return nil
}

// WithoutSmallDomains returns ds without the domains that cannot fill one episode, and the reason for
// each. If none could, it leaves them for NewSampler to refuse.
func (c SamplerConfig) WithoutSmallDomains(ds []Dialogue) (kept []Dialogue, reasons []error) {
	domains, _ := groupByDomain(ds) // NewSampler reports that too.
	small := map[[2]string]bool{}
	for _, g := range domains {
		if err := c.checkSize(g); err != nil {
			small[[2]string{g.corpus, g.name}], reasons = true, append(reasons, err)
		}
	}
	if len(small) == 0 || len(small) == len(domains) {
		return ds, nil
	}
	return slices.DeleteFunc(slices.Clone(ds), func(d Dialogue) bool { return small[[2]string{d.Corpus, domainName(&d)}] }), reasons
}

func (c SamplerConfig) size() int { return c.Support + c.Query }

func (c SamplerConfig) weight(corpus string) float64 {
	if w, ok := c.Weights[corpus]; ok {
		return w
	}
	return 1
}

// PerPass returns the number of episodes in one pass over the dialogues.
func (s *Sampler) PerPass() int { return s.perPass }

// Episode returns episode n, counted from 0 through pass after pass. It depends only on the
// dialogues, the configuration and n.
func (s *Sampler) Episode(n int) Episode {
	h := s.draws(n / s.perPass)[n%s.perPass]
	ds, k := make([]Dialogue, len(h.dialogues)), s.config.Support
	for i, d := range h.dialogues {
		ds[i] = *d
	}
	return Episode{Support: ds[:k:k], Query: ds[k:], Pure: h.pure}
}

func (s *Sampler) draws(number int) []draw {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.passes[number%len(s.passes)]
	if p.draws == nil || p.number != number {
		*p = pass{number, s.drawPass(number)}
	}
	return p.draws
}

func (s *Sampler) drawPass(number int) []draw {
	rng := stream(s.config.Seed, "pass", number)
	var all []draw
	for _, corpus := range slices.Sorted(maps.Keys(s.corpora)) {
		for left := s.config.weight(corpus); left > 0; left-- {
			var draws []draw
			for _, g := range s.corpora[corpus] {
				draws = append(draws, s.drawDomain(rng, g)...)
			}
			all = append(all, shuffled(rng, draws)[:share(min(left, 1), len(draws))]...)
		}
	}
	return shuffled(rng, all)
}

// drawDomain cuts every task into episodes, keeps some as the pure ones, and shuffles the others
// together with the tasks' remainders to be cut again. The count does not depend on rng.
func (s *Sampler) drawDomain(rng *rand.Rand, g *domain) []draw {
	size := s.config.size()
	var pure []draw
	var pool []*Dialogue
	for _, task := range g.tasks {
		draws, rest := cut(shuffled(rng, task), size, true)
		pure, pool = append(pure, draws...), append(pool, rest...)
	}
	if s.config.PureShare == 1 {
		return pure
	}
	pure = shuffled(rng, pure)
	keep := min(len(pure), share(s.config.PureShare, g.size/size))
	for _, h := range pure[keep:] {
		pool = append(pool, h.dialogues...)
	}
	across, _ := cut(shuffled(rng, pool), size, false)
	return append(pure[:keep], across...)
}

func cut(ds []*Dialogue, size int, pure bool) (draws []draw, rest []*Dialogue) {
	for ; len(ds) >= size; ds = ds[size:] {
		draws = append(draws, draw{ds[:size], pure})
	}
	return draws, ds
}

func share(fraction float64, n int) int { return int(math.Round(fraction * float64(n))) }

// stream returns a generator of its own for each seed and list of labels.
func stream(seed uint64, labels ...any) *rand.Rand {
	h := fnv.New64a()
	fmt.Fprintln(h, labels...)
	return rand.New(rand.NewPCG(seed, h.Sum64()))
}

func shuffled[T any](rng *rand.Rand, s []T) []T {
	s = slices.Clone(s)
	rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return s
}
