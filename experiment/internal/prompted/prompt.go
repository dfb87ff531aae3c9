package prompted

import (
	"cmp"
	"fmt"
	"strings"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/internal/chat"
)

var instructions = map[episodes.Speaker]string{
	episodes.User:   "You play the user, a person who talks to a service's system. Write only the user's next turn.",
	episodes.System: "You play the system, which talks to a service's user. Write only the system's next turn.",
}

// messages returns a target as a chat in which the assistant is the speaker. The support set comes
// first and is the same for all of an episode's targets, so a server can keep it encoded.
func messages(instruction string, support []episodes.Dialogue, target eval.Query) []chat.Message {
	var prompt strings.Builder
	prompt.WriteString(cmp.Or(instruction, instructions[target.Speaker]))
	if len(support) > 0 && instruction == "" {
		fmt.Fprintf(&prompt, " Match the style and the length of the %s's turns in these other dialogues of the same service.", target.Speaker)
	}
	for i, d := range support {
		fmt.Fprintf(&prompt, "\n\nDialogue %d", i+1)
		for _, turn := range d.Turns { // on one line, so that no text can pass for another turn
			fmt.Fprintf(&prompt, "\n%s: %s", turn.Speaker, strings.Join(strings.Fields(turn.Text), " "))
		}
	}
	// Many chat templates insist that the roles alternate, and that the user's opens and closes.
	all := []chat.Message{{Role: "system", Content: prompt.String()}}
	say := func(role, text string) {
		if last := &all[len(all)-1]; last.Role == role {
			last.Content += "\n" + text
		} else {
			all = append(all, chat.Message{Role: role, Content: text})
		}
	}
	if len(target.Context) == 0 || target.Context[0].Speaker == target.Speaker {
		say("user", "(The dialogue begins.)")
	}
	for _, turn := range target.Context {
		if turn.Speaker == target.Speaker {
			say("assistant", turn.Text)
		} else {
			say("user", turn.Text)
		}
	}
	if all[len(all)-1].Role == "assistant" {
		say("user", "(Go on.)")
	}
	return all
}

// withoutLabel forgives a model for opening its reply as the examples' turns do.
func withoutLabel(reply string, speaker episodes.Speaker) string {
	if label, rest, found := strings.Cut(reply, ":"); found && strings.EqualFold(label, string(speaker)) {
		return strings.TrimSpace(rest)
	}
	return reply
}
