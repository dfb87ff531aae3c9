package experiment_test

import (
	"fmt"
	"log"

	"metatrain/configs"
	"metatrain/experiment"
)

// The result is what [Runner.Train] takes. The folder examples/experiment holds a whole study.
func ExampleSet() {
	config, err := configs.Load("tiny")
	if err != nil {
		log.Fatal(err)
	}
	if err := experiment.Set(&config, "train.learner=reptile", "train.inner.steps=4"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(config.Train.Learner, config.Train.Inner.Steps)
	// Output: reptile 4
}
