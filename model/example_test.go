package model_test

import (
	"context"
	"fmt"
	"log"

	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/model"
)

// Even with random weights, a model finds a reply likelier once its memory holds it.
func ExampleModel_Remember() {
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
	memory, err := m.Remember(context.Background(), support)
	if err != nil {
		log.Fatal(err)
	}
	history, reply := support[0].Turns[:1], support[0].Turns[1]
	before, _, err := m.Surprises(history, reply.Speaker, []string{reply.Text}, nil)
	if err != nil {
		log.Fatal(err)
	}
	after, _, err := m.Surprises(history, reply.Speaker, []string{reply.Text}, memory)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("fewer bits:", after[0] < before[0])
	// Output: fewer bits: true
}
