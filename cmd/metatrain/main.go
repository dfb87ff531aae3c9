// Command metatrain teaches a dialogue model a new domain from a few dialogues.
package main

import (
	"os"

	"metatrain/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
