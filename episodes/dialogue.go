// Package episodes holds dialogues and draws few-shot episodes from them.
package episodes

// Speaker is one side of a dialogue.
type Speaker string

// The two sides of a dialogue. Both is a setting only: no turn has it.
const (
	User   Speaker = "user"
	System Speaker = "system"
	Both   Speaker = "both"
)

// Includes reports whether the setting s covers a turn spoken by other.
func (s Speaker) Includes(other Speaker) bool { return s == Both || s == other }

// Other returns the opposite side.
func (s Speaker) Other() Speaker {
	if s == User {
		return System
	}
	return User
}

// Turn is something that was said.
type Turn struct {
	Speaker Speaker `json:"speaker"`
	Text    string  `json:"text"`
}

// Dialogue is one conversation, from any corpus.
type Dialogue struct {
	ID     string `json:"id"`
	Domain string `json:"domain"`
	Task   string `json:"task"`
	Turns  []Turn `json:"turns"`
}
