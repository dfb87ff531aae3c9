package eval_test

import (
	"context"
	"fmt"
	"log"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
)

// This scores another system's reply, which here is the true one. [Test.Run] scores an agent.
func ExampleTest_ScorePredictions() {
	ds := corpus.Demo()[:3]
	test := eval.Replies(ds, []episodes.Target{{Dialogue: ds[0].ID, Turn: 1, Support: []string{ds[1].ID, ds[2].ID}}})
	replies := []eval.Prediction{{Dialogue: ds[0].ID, Turn: 1, Response: ds[0].Turns[1].Text}}
	result, err := test.ScorePredictions(context.Background(), replies, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("BLEU-1 %.0f\n", result.Metrics.Overall["bleu1"].Value)
	// Output: BLEU-1 100
}
