package retrieval_test

import (
	"fmt"

	"metatrain/episodes"
	"metatrain/retrieval"
)

func ExampleLexical() {
	exchange := func(question, answer string) episodes.Dialogue {
		return episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: question}, {Speaker: episodes.System, Text: answer}}}
	}
	support := []episodes.Dialogue{exchange("When do you open?", "At eight."), exchange("Do you deliver?", "In town only.")}
	asked := []episodes.Turn{{Speaker: episodes.User, Text: "Can you deliver a cake?"}}
	fmt.Println(retrieval.NewLexical(support, episodes.System).Nearest(asked, 1))
	// Output: [In town only.]
}
