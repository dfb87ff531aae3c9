package agent_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

func TestHubSmolLM2TellsFieldsThatNoAgentTold(t *testing.T) {
	found := func(name, address, phone string) string {
		return fmt.Sprintf(`{"status": "ok", "name": %q, "address": %q, "phone_number": %q}`, name, address, phone)
	}
	var support []episodes.Dialogue
	for _, v := range [][4]string{{"Leeds", "Corner Chemist", "3 Mill Road", "555-0141"}, {"York", "Hale Pharmacy", "81 Bridge Street", "555-0177"}, {"Bath", "Green Cross", "9 Abbey Lane", "555-0102"}} {
		turns := asking("Find me a pharmacy in "+v[0]+".", "I found "+v[1]+" for you.", "Thanks, bye.", "Goodbye!")
		call := episodes.Lookup{Before: 1, API: "find_pharmacy", Constraints: json.RawMessage(`{"city": "` + v[0] + `"}`), Result: json.RawMessage(found(v[1], v[2], v[3]))}
		support = append(support, episodes.Dialogue{ID: v[0], Turns: turns, Lookups: []episodes.Lookup{call}})
	}
	settings, c := hubBase(t, "").Settings(), must(configs.Load("smollm2"))
	settings.Reply.Precedents = 0
	bot := must(must(agent.Open(t.Context(), c.Model.Init, c.Model, settings, model.Device{Kind: "cpu"})).Adapt(t.Context(), support))
	const question = "What is their address and phone number?"
	offered := newChat(t, bot).says("Find me a pharmacy in Hull.", "find_pharmacy").returns(found("Dock Pharmacy", "27 Quay Street", "555-0190"), "Dock Pharmacy")
	if c := offered.fork().says(question, "27 Quay Street", "555-0190"); c.last.Source != retrieval.Generated {
		t.Errorf("its source is %s", c.last.Source)
	}
	if c := offered.fork().says("Do they deliver on Sundays?"); c.last.Source == retrieval.Generated {
		t.Errorf("no field answers that, but it says %q", c.last.Text)
	}
	offered.bot = must(bot.Set("reply.without=refine"))
	if c := offered.says(question); strings.Contains(c.last.Text, "Quay") {
		t.Errorf("without its generator it says %q", c.last.Text)
	}
}
