package eval

import (
	"bytes"
	"context"
	"encoding/json"

	"metatrain/agent"
	"metatrain/episodes"
)

// Run evaluates an agent on the targets, whose ids name some of the dialogues. The others only give
// distractors. The agent is adapted afresh to each support set, and is itself left as it was.
func Run(ctx context.Context, a *agent.Agent, dialogues []episodes.Dialogue, targets []episodes.Target, o Options) (Result, error) {
	settings, err := dotted(a.Settings())
	if err != nil {
		return Result{}, err
	}
	result, err := run(ctx, agentModel{a}, dialogues, targets, o)
	if err != nil {
		return Result{}, err
	}
	result.Metrics.Settings = settings
	return result, nil
}

// agentModel is an agent as the protocol sees it.
type agentModel struct{ *agent.Agent }

func (a agentModel) adapt(ctx context.Context, support []episodes.Dialogue) (model, error) {
	adapted, err := a.Adapt(ctx, support)
	return agentModel{adapted}, err
}

func (a agentModel) speaker() episodes.Speaker { return a.Settings().Speaker }

// dotted flattens settings to the keys that --set takes.
func dotted(settings agent.Settings) (map[string]any, error) {
	data, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a seed need not fit a float64
	var tree map[string]any
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	flat := map[string]any{}
	flatten(flat, "", tree)
	return flat, nil
}

func flatten(flat map[string]any, prefix string, tree map[string]any) {
	for key, value := range tree {
		if section, nested := value.(map[string]any); nested {
			flatten(flat, prefix+key+".", section)
		} else {
			flat[prefix+key] = value
		}
	}
}
