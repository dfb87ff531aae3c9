package tasks_test

import (
	"fmt"

	"metatrain/tasks"
)

// The folder examples/task holds a whole task.
func ExampleExact() {
	answers := []tasks.Answered{{Truth: "book", Answer: "book"}, {Truth: "cancel", Answer: "book"}}
	fmt.Println(tasks.Exact("accuracy", "accuracy").Score(answers))
	// Output: 50
}
