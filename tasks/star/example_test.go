package star_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"metatrain/episodes"
	"metatrain/tasks/star"
)

func ExampleSchema_Dialogues() {
	schema, err := star.ReadSchema("testdata/greeting.json")
	if err != nil {
		log.Fatal(err)
	}
	for _, turn := range schema.Dialogues(rand.New(rand.NewPCG(1, 1)))[0].Turns {
		if turn.Speaker == episodes.System {
			fmt.Println(turn.Text)
		}
	}
	// Output:
	// What can we do for you?
	// Which day can you come?
	// You are booked in.
}
