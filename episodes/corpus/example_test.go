package corpus_test

import (
	"fmt"
	"log"
	"strings"

	"metatrain/episodes/corpus"
)

func ExampleRead() {
	table := strings.NewReader("question,answer\nDo you deliver?,In town only.\n")
	dialogues, err := corpus.Read("-", corpus.Options{Stdin: table})
	if err != nil {
		log.Fatal(err)
	}
	for _, turn := range dialogues[0].Turns {
		fmt.Printf("%s: %s\n", turn.Speaker, turn.Text)
	}
	// Output:
	// user: Do you deliver?
	// system: In town only.
}
