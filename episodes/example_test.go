package episodes_test

import (
	"fmt"
	"log"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
)

func ExampleSampler() {
	sampler, err := episodes.NewSampler(corpus.Demo(), episodes.SamplerConfig{Support: 4, Query: 2, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	e := sampler.Episode(0)
	fmt.Println(len(e.Support), len(e.Query), e.Support[0].Domain == e.Query[0].Domain)
	// Output: 4 2 true
}
