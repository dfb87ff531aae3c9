package schema_test

import (
	"fmt"
	"log"
	"math/rand/v2"

	"metatrain/episodes"
	"metatrain/episodes/schema"
)

func ExampleSchema_Dialogues() {
	s, err := schema.Read("testdata/greeting.json")
	if err != nil {
		log.Fatal(err)
	}
	dialogues := s.Dialogues(rand.New(rand.NewPCG(1, 1)))
	for _, turn := range dialogues[len(dialogues)-2].Turns {
		if turn.Speaker == episodes.System {
			fmt.Println(turn.Text)
		}
	}
	// Output:
	// What can we do for you?
	// Which day can you come?
	// You are booked in.
}
