package written

import (
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/internal/text"
)

type fields = map[string]any

// The ways in which a business's tools show how a call went. A nil failure has null for each returned slot.
var (
	successes = []fields{{"status": "ok"}, {"status": "booked"}, {"status": "confirmed"}, {"success": true}, {}, {}}
	failures  = []fields{
		{"status": "failed"}, {"status": "not_found"}, {"success": false}, {"error": "no match"},
		{"error": "the request could not be completed"}, {}, nil,
	}
	outages = []string{"HTTP 500 Internal Server Error", "503 Service Unavailable", "Error 502: Bad Gateway", "HTTP 504: the request timed out", "429 Too Many Requests"}
)

// call runs an intent's tool, and reports whether it succeeded. If not, the agent has said so.
func (p *player) call(in intent) bool {
	arguments, result := fields{}, fields{}
	for _, name := range in.Slots {
		arguments[name] = p.values[name].normal
	}
	if p.chance(0.12) {
		maps.Copy(result, failures[p.style.failure])
		if failures[p.style.failure] == nil {
			for _, name := range append([]string{"id"}, in.Returns...) {
				result[name] = nil
			}
		}
		if p.style.tools && p.chance(0.25) {
			p.lookup(in, arguments, p.pick(outages))
			p.agent(p.System["error"], "NOTIFY_FAILURE")
		} else {
			p.lookup(in, arguments, result)
			p.agent(in.Failed, "", act("NOTIFY_FAILURE", ""))
		}
		return false
	}
	maps.Copy(result, successes[p.style.success])
	if status := result["status"]; status == "booked" || status == "confirmed" {
		if len(in.Confirm) == 0 {
			result["status"] = "found"
		} else if in.cancels() {
			result["status"] = "cancelled"
		}
	}
	for _, name := range in.Returns {
		if !slices.Contains(in.Slots, name) {
			drawn := p.draw(name, "")
			p.values[name] = value{normal: drawn, echo: drawn, returned: true}
		}
		result[name] = p.values[name].normal
	}
	if len(result) == 0 { // An empty result is a failure.
		maps.Copy(result, arguments)
	}
	if r := seeded(p.style.name + " unused " + in.Name); len(result) == 0 || r.chance(0.3) {
		result[r.pick([]string{"request_id", "trace", "record", "revision"})] = p.fill(r.pick([]string{"%###", "@#@#-####", "%#"}))
	}
	p.lookup(in, arguments, result)
	return true
}

func (p *player) lookup(in intent, arguments, result any) {
	if p.style.tools {
		l := episodes.Lookup{Before: len(p.Turns), API: in.Name, Total: -1}
		l.Constraints, _ = text.JSON(arguments) // Strings, Booleans and nulls always encode.
		l.Result, _ = text.JSON(result)
		p.Lookups = append(p.Lookups, l)
	}
}
