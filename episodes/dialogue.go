// Package episodes holds dialogues and draws few-shot episodes from them.
package episodes

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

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
	Notes   *Notes  `json:"notes,omitempty"` // nil where the corpus has none
}

// Lookup is a call that the system made to a tool or a knowledge base, with its result.
type Lookup struct {
	Before      int             `json:"before"`                // the index of the next turn, which may be len(Turns)
	API         string          `json:"api"`                   // the tool's name
	Constraints json.RawMessage `json:"constraints,omitempty"` // its arguments
	Result      json.RawMessage `json:"result,omitempty"`      // any JSON, a plain text as a string; empty if nothing matched or came back
	Total       int             `json:"total"`                 // the number of matches, or -1 if not a search
}

// Dialogue is one conversation, from any corpus. Only ID and Turns are always there.
type Dialogue struct {
	ID     string `json:"id"`
	Domain string `json:"domain"` // of a dialogue that spans several, Domains joined by "+"
	Task   string `json:"task"`   // likewise
	Turns  []Turn `json:"turns"`

	Corpus  string   `json:"corpus,omitempty"`  // the public corpus that it is from, if any
	Part    string   `json:"part,omitempty"`    // the makers' own split or subset, such as "val"
	Kind    string   `json:"kind,omitempty"`    // STAR: happy, unhappy or multi-task; CrossWOZ: the goal type
	Domains []string `json:"domains,omitempty"` // sorted, and only if there are several
	Tasks   []string `json:"tasks,omitempty"`   // likewise

	Instruction string          `json:"instruction,omitempty"` // a chat's system messages
	Goal        json.RawMessage `json:"goal,omitempty"`        // CrossWOZ and MultiWOZ: the user's goal
	Lookups     []Lookup        `json:"lookups,omitempty"`     // in the order in which they were made
}

// Digest tells a dialogue by what is said in it, whatever its id, case and spacing. Twins share one.
func (d Dialogue) Digest() string {
	hash := sha256.New()
	for _, turn := range d.Turns {
		fmt.Fprintf(hash, "%s %s\n", turn.Speaker, strings.Join(strings.Fields(strings.ToLower(turn.Text)), " "))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
