package agent_test

import (
	"context"
	"fmt"
	"log"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes/corpus"
	"metatrain/model"
)

// This agent has random weights, so it is held to the replies of its support set. [Load] opens a trained one.
func ExampleAgent_Adapt() {
	config, err := configs.Load("tiny")
	if err != nil {
		log.Fatal(err)
	}
	config.Model.Width, config.Model.Layers, config.Adapt.Steps = 16, 1, 0
	config.Reply.OnlySupport, config.Reply.Samples = true, 0
	support := corpus.Demo()[:4]
	m, err := model.New(config.Model, support, model.Device{}, 1)
	if err != nil {
		log.Fatal(err)
	}
	base, err := agent.New(m, config.Agent(), nil)
	if err != nil {
		log.Fatal(err)
	}
	adapted, err := base.Adapt(context.Background(), support)
	if err != nil {
		log.Fatal(err)
	}
	reply, err := adapted.Respond(context.Background(), support[0].Turns[:1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.Source)
	// Output: retrieved
}
