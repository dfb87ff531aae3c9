package cli

import (
	"path/filepath"
	"strings"
	"testing"
)

const crossWOZFixture = "../tasks/crosswoz/testdata"

func TestSimulationWithGoals(t *testing.T) {
	out := filepath.Join(t.TempDir(), "chats.jsonl")
	args := simulateArgs("--goals", "crosswoz", "--data", crossWOZFixture, "--acts", "--max-turns", "4", "--out", out)
	table := succeed(t, "", args...)
	if rows := strings.Split(strings.Join(strings.Fields(table), " "), "overall 2 "); len(rows) != 2 || !strings.Contains(rows[0], " CM+T 1 0.0 (0.0 to 79.3)") {
		t.Errorf("want each of the two goals once, and the long one not finished in two exchanges:\n%s", table)
	}
	if chats := fileText(t, out); strings.Count(chats, `"goal":`) != 2 || !strings.Contains(chats, `"acts":`) {
		t.Errorf("want two conversations with their goals and acts:\n%s", chats)
	}
	if again := succeed(t, "", append(args, "--resume")...); again != table {
		t.Errorf("the saved conversations score otherwise:\n%s", again)
	}
	refuse(t, 1, "another model, other settings", append(args, "--resume", "--support-size", "1")...)
	refuse(t, 2, "--acts needs --goals", simulateArgs("--acts")...)
	refuse(t, 2, "--against does not go with --goals", simulateArgs("--goals", "crosswoz", "--against", lighthouseModel)...)
	refuse(t, 2, "crosswoz", simulateArgs("--goals", "star")...)
	refuse(t, 1, "data fetch crosswoz", simulateArgs("--goals", "crosswoz", "--data", t.TempDir())...)
}
