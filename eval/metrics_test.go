package eval

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-7 } // false for NaN

func scoreRecords(records []Record, systems ...string) Metrics {
	return summarise(records, TestSet{}, systems, replyMetrics)
}

func record(domain, reference string, reply Reply) Record {
	return Record{Domain: domain, Reference: reference, Replies: map[string]Reply{Adapted: reply}}
}

// The golden file comes from interop/scorers_golden.py.
func TestOverlapEqualsPycocoevalcapAndSacreBLEU(t *testing.T) {
	data, err := os.ReadFile("testdata/scorers.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name   string
		Pairs  [][2]string
		Scores map[string]float64
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases, error %v", len(cases), err)
	}
	for _, c := range cases {
		var records []Record
		for _, pair := range c.Pairs {
			records = append(records, record("d", pair[1], Reply{Text: pair[0]}))
		}
		scores := scoreRecords(records, Adapted).Overall
		for _, name := range []string{"bleu1", "bleu2", "bleu3", "bleu4", "rouge_l", "cider", "chrf"} {
			got, has := scores[name]
			if name == "cider" && len(c.Pairs) == 1 && !has { // which pycocoevalcap scores 0 whatever was said
				continue
			}
			if want, known := c.Scores[name]; !has || !known || !near(got.Value, want) || !(got.Low <= got.Value && got.Value <= got.High) {
				t.Errorf("%s: %s is %v, want %v", c.Name, name, got, want)
			}
		}
	}
}

func TestOtherMetrics(t *testing.T) {
	m := scoreRecords([]Record{
		record("a", "four", Reply{Text: "x y x y", Source: "retrieved", Bits: 3, Tokens: 2, Rank: 1}),
		record("a", "héllo", Reply{Text: "x z", Source: "generated", Bits: 12, Tokens: 3, Rank: 2}),
		record("b", "好的", Reply{Text: "好啊", Source: "generated", Bits: 3, Tokens: 3}),
	}, Adapted)
	for name, want := range map[string]float64{
		"bits_per_byte": 15.0 / 10, "perplexity": 8, "recall_at_1": 50, "share_retrieved": 50,
		"distinct1": 100 * 3.0 / 6, "distinct2": 100 * 3.0 / 4, "reply_length": 3,
	} {
		if got := m.Domains["a"][name].Value; !near(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string]float64{"bits_per_byte": (1.5 + 0.5) / 2, "reply_length": (3 + 2) / 2.0} {
		if got := m.Overall[name].Value; !near(got, want) {
			t.Errorf("overall %s is %v, want the plain mean over domains, %v", name, got, want)
		}
	}
	if e, has := m.Overall["recall_at_1"]; has {
		t.Errorf("overall recall is %v, although a domain has none", e)
	}
	if a, b := m.TestSet.Domains["a"].Tokens, m.TestSet.Domains["b"].Tokens; a != "words" || b != "characters" {
		t.Errorf("the domains are scored by %s and %s", a, b)
	}
}
