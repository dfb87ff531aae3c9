// This module finds metatrain through a workspace: see main.go.
module example.com/task

go 1.26.8
