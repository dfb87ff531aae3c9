package configs_test

import (
	"fmt"
	"log"

	"metatrain/configs"
)

func ExampleLoad() {
	config, err := configs.Load("smollm2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(config.Model.Init, config.Train.Learner, config.Validate())
	// Output: HuggingFaceTB/SmolLM2-135M incontext <nil>
}
