package crosswoz_test

import (
	"fmt"

	"metatrain/tasks/crosswoz"
)

// Each task is a suite of eval, under its name.
func Example() {
	for _, task := range crosswoz.Tasks {
		fmt.Println(task.Name)
	}
	// Output:
	// crosswoz-nlu
	// crosswoz-dst
	// crosswoz-policy
	// crosswoz-nlg
	// crosswoz-user
}
