package cli_test

import (
	"fmt"
	"os"
	"strings"

	"metatrain/cli"
)

// A program of your own registers its learners or tasks, and then hands over its arguments.
func ExampleMain() {
	status := cli.Main([]string{"data", "show", "-"}, strings.NewReader("User: Open today?\nBot: Until six.\n"), os.Stdout, os.Stderr)
	fmt.Println("exit status", status)
	// Output:
	// {"id":"1","domain":"","task":"","turns":[{"speaker":"user","text":"Open today?"},{"speaker":"system","text":"Until six."}]}
	// exit status 0
}
