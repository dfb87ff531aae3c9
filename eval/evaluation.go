package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"metatrain/internal/list"
	"metatrain/internal/text"
	network "metatrain/model"
	"metatrain/retrieval"
)

// Options says how to evaluate. The zero value scores a model beside every baseline.
type Options struct {
	Model string // the name of what is evaluated, for the result
	// System names the replies that [Test.ScorePredictions] is given, if not "predictions".
	System string
	// Baselines, if not nil, names the only ones to run. Without Unadapted, there are half the replies to generate.
	Baselines []string
	// Progress, if set, is called before the first target and after each.
	Progress func(done, total int)
	// Note, if set, hears each of the result's warnings as soon as it is known, and that a run resumes or will take hours.
	Note func(message string)

	// BitsOnly scores the true replies and nothing else, which is several times as fast. The result has
	// bits a byte and perplexity, but no replies, no recall and no TF-IDF baseline.
	BitsOnly bool
	// Metrics names further metrics to score by: see [RegisterMetric].
	Metrics []string
	// OpenEncoder, if set, opens the encoder of minilm_cosine or multilingual_cosine, by its name on the hub.
	OpenEncoder func(ctx context.Context, name string) (retrieval.Encoder, error)
	// Earlier may hold the records of the same agent on the same turns with other support sets. Their
	// unadapted replies are then not asked for again.
	Earlier []Record

	// Journal, if set, is a file that [Test.Run] adds each answer to, and resumes from. The caller removes it
	// once the result is safe. One from another model, other settings or another test set is an error,
	// unless ReplaceJournal is set.
	Journal        string
	ReplaceJournal bool
	// Ranks, if set, share the episodes. Each calls [Test.Run] alike and gets the whole result. Only rank 0
	// touches the journal.
	Ranks Ranks
}

// evaluation is a test under way.
type evaluation struct {
	*targetList
	Options
	test     Test
	set      TestSet
	metrics  []Metric
	warnings []string
	encoders map[string]retrieval.Encoder // by metric
	pool     distractorPool               // empty unless a model replies
	journal  *journal                     // on rank 0 only
	done     int                          // the targets that the model has answered
}

// begin checks all that can be checked before any target is answered.
func (t Test) begin(ctx context.Context, o Options) (*evaluation, error) {
	targets, err := newTargetList(t.Dialogues, t.Targets, t.KeepTwins)
	if err := cmp.Or(err, CheckMetrics(o.Metrics)); err != nil {
		return nil, err
	}
	e := &evaluation{targetList: targets, Options: o, test: t, set: targets.describe(t.Name), encoders: map[string]retrieval.Encoder{}}
	e.Baselines = list.Where(t.BaselineNames(), func(name string) bool { return o.Baselines == nil || slices.Contains(o.Baselines, name) })
	if e.twins > 0 {
		e.warn(fmt.Sprintf("a copy of the target's own dialogue was left out of the support set of %s", plural(e.twins, "target")))
	}
	e.warnWhere("no interval can be had from a single target", func(rs []Record) bool { return len(rs) == 1 })
	switch {
	case t.Task != nil:
		err = e.prepareTask()
	case o.BitsOnly:
		e.metrics = metricsNamed("bits_per_byte", "perplexity")
	default:
		e.metrics = slices.Clone(replyMetrics)
		e.warnWhere("CIDEr is left out, since it weighs words by how the true replies differ, and there is only one", measure(cider).idle)
	}
	if err != nil {
		return nil, err
	}
	return e, e.addMetrics(ctx)
}

// idle reports whether some targets leave a metric with nothing to judge, whatever the answers.
func (m measure) idle(records []Record) bool { return m(segmentsOf(records, "")).rows == nil }

// addMetrics adds those that were asked for, and opens their encoders. It refuses one that the test set leaves
// with nothing to judge, and warns if that is so of a task's own, unless those wait for its judge.
func (e *evaluation) addMetrics(ctx context.Context) (err error) {
	for _, m := range AllMetrics() {
		own, asked := slices.ContainsFunc(e.metrics, m.is), slices.Contains(e.Metrics, m.Name)
		if asked && !own {
			e.metrics = append(e.metrics, m)
		}
		switch encoder := cosineEncoders[m.Name]; {
		case asked && encoder != "":
			if e.encoders[m.Name], err = e.openEncoder(ctx, encoder); err != nil {
				return fmt.Errorf("the metric %s: %w", m.Name, err)
			}
		case own && (e.test.Task == nil || e.test.Judge != nil) || encoder != "": // these may need more of a reply than its text
		case asked:
			if domains := e.domainsWhere(m.measure.idle); domains != "" && (!e.set.Pooled || m.measure.idle(e.records)) {
				return fmt.Errorf("the metric %s has nothing to judge in %s: leave it out, or choose a test set that it was made for", m.Name, domains)
			}
		case own:
			e.warnWhere(m.Name+" is left out, since it has nothing to judge", m.measure.idle)
		}
	}
	return nil
}

func (o Options) openEncoder(ctx context.Context, name string) (retrieval.Encoder, error) {
	if o.OpenEncoder != nil {
		return o.OpenEncoder(ctx, name)
	}
	return network.OpenEncoder(ctx, name, network.Device{})
}

// result scores the answers of some systems, the evaluated one first.
func (e *evaluation) result(ctx context.Context, systems ...string) (Result, error) {
	for _, system := range e.retrievers() {
		if err := e.retrieveAll(ctx, system); err != nil {
			return Result{}, err
		}
		systems = append(systems, system)
	}
	for name, encoder := range e.encoders {
		if err := measureCosines(ctx, e.records, name, encoder); err != nil {
			return Result{}, err
		}
	}
	e.judge()
	m := summarise(e.records, e.set, systems, e.metrics)
	for _, name := range e.Metrics {
		if _, scored := m.Overall[name]; !scored {
			return Result{}, fmt.Errorf("the metric %s has nothing to judge in these answers: leave it out", name)
		}
	}
	m.Model, m.Settings, m.Warnings, m.BitsOnly, m.Breakdown = e.Model, map[string]any{}, e.warnings, e.BitsOnly, e.breakdown(systems)
	return Result{m, e.records}, nil
}

// domainsWhere lists the first few of the domains whose records pass a test.
func (e *evaluation) domainsWhere(holds func([]Record) bool) string {
	var quoted []string
	names, members := byDomain(e.records)
	for _, name := range names {
		if holds(members[name]) {
			quoted = append(quoted, fmt.Sprintf("%.40q", name))
		}
	}
	return text.Some(quoted, 8)
}

// warnWhere gives a warning about the domains that pass a test, if there are any.
func (e *evaluation) warnWhere(message string, holds func([]Record) bool) {
	if domains := e.domainsWhere(holds); domains != "" {
		e.warn(message + ": " + domains)
	}
}

func (e *evaluation) warn(message string) {
	e.warnings = append(e.warnings, message)
	e.note("warning: " + message)
}

func (e *evaluation) note(message string) {
	if e.Note != nil {
		e.Note(message)
	}
}
