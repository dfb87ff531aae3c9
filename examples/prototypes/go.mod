// This module finds metatrain through a workspace: see main.go.
module example.com/prototypes

go 1.26.8
