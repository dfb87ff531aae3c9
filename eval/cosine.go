package eval

import (
	"context"
	"fmt"
	"maps"
	"sort"

	"metatrain/internal/list"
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
	return Metric{name, label, summed(func(s segment) ([]float64, bool) {
		value, known := s.Cosines[name]
		return []float64{value, 1}, known
	}, percent), -100, 100}
}

// measureCosines gives every system's replies theirs, by one metric's encoder.
func measureCosines(ctx context.Context, records []Record, name string, encoder retrieval.Encoder) error {
	var texts []string
	for _, r := range records {
		texts = append(texts, r.Reference)
		for _, reply := range r.Replies {
			texts = append(texts, reply.Text)
		}
	}
	texts = list.Set(texts)
	vectors, err := encoder.Embed(ctx, texts)
	if err != nil {
		return fmt.Errorf("the metric %s: %w", name, err)
	}
	vectorOf := func(text string) []float32 { return vectors[sort.SearchStrings(texts, text)] }
	for _, r := range records {
		for system, reply := range r.Replies {
			sum, truth := 0.0, vectorOf(r.Reference)
			for i, x := range vectorOf(reply.Text) {
				sum += float64(x) * float64(truth[i])
			}
			reply.Cosines = maps.Collect(maps.All(reply.Cosines)) // the old map may be an earlier result's too
			reply.Cosines[name] = min(max(sum, -1), 1)
			r.Replies[system] = reply
		}
	}
	return nil
}
