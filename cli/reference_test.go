package cli

import "testing"

func TestTheReferencePageIsCurrent(t *testing.T) {
	if succeed(t, "", "reference") != fileText(t, "..", "docs", "reference.md") {
		t.Error("the page is out of date: go run ./cmd/metatrain reference > docs/reference.md")
	}
}
