package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"

	network "metatrain/model"
	"metatrain/retrieval"
)

// cosineEncoders has the encoder of each metric of meaning. Each is a metric of its own, since their scales differ.
var cosineEncoders = map[string]string{
	"minilm_cosine":       "sentence-transformers/all-MiniLM-L6-v2",
	"multilingual_cosine": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

// cosine is the mean cosine between a reply's vector and the true reply's. It reads what the replies
// hold, so that saved results compare without an encoder.
func cosine(name, label string) Metric {
	return Metric{name, label, func(d domainReplies) statistics {
		return d.tabulate(percent, func(s segment) []float64 {
			if value, ok := s.Cosines[name]; ok {
				return []float64{value, 1}
			}
			return nil
		})
	}, -100, 100}
}

// openEncoders opens those of the metrics that were asked for, before any target is.
func (e *evaluation) openEncoders(ctx context.Context) (err error) {
	open := e.OpenEncoder
	if open == nil {
		open = func(ctx context.Context, name string) (retrieval.Encoder, error) {
			return network.OpenEncoder(ctx, name, network.Device{})
		}
	}
	e.encoders = map[string]retrieval.Encoder{}
	for _, name := range e.Metrics {
		if encoder := cosineEncoders[name]; encoder != "" {
			if e.encoders[name], err = open(ctx, encoder); err != nil {
				return fmt.Errorf("the metric %s: %w", name, err)
			}
		}
	}
	return nil
}

// measureCosines gives every system's replies theirs.
func (e *evaluation) measureCosines(ctx context.Context) error {
	for name, encoder := range e.encoders {
		vectors := map[string][]float32{}
		for _, r := range e.records {
			vectors[r.Reference] = nil
			for _, reply := range r.Replies {
				vectors[reply.Text] = nil
			}
		}
		texts := slices.Sorted(maps.Keys(vectors))
		embedded, err := encoder.Embed(ctx, texts)
		if err != nil {
			return fmt.Errorf("the metric %s: %w", name, err)
		}
		for i, text := range texts {
			vectors[text] = embedded[i]
		}
		for _, r := range e.records {
			for system, reply := range r.Replies {
				var sum float64
				truth := vectors[r.Reference]
				for i, x := range vectors[reply.Text] {
					sum += float64(x) * float64(truth[i])
				}
				measured := map[string]float64{} // the old map may be an earlier result's too
				maps.Copy(measured, reply.Cosines)
				measured[name] = min(max(sum, -1), 1)
				reply.Cosines = measured
				r.Replies[system] = reply
			}
		}
	}
	return nil
}
