package train_test

import (
	"context"
	"fmt"
	"log"

	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/train"
)

func ExampleAdapt() {
	config, err := configs.Load("tiny")
	if err != nil {
		log.Fatal(err)
	}
	config.Model.Width, config.Model.Layers = 16, 1
	support := corpus.Demo()[:4]
	m, err := model.New(config.Model, support, model.Device{}, 1)
	if err != nil {
		log.Fatal(err)
	}
	config.Adapt.Steps = 3
	adapted, err := train.Adapt(context.Background(), m, support, config.Agent().Recipe(), nil)
	if err != nil {
		log.Fatal(err)
	}
	ratio, err := train.LossRatio(m, adapted, support, config.Speaker)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the loss fell:", ratio < 1)
	// Output: the loss fell: true
}
