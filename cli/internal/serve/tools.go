package serve

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/agent"
	"metatrain/internal/tools"
)

// offer gives the reply the tools that it may call, with their schemas: those that the request allows
// and the support set has taught. Others are no fault, since chat front ends send theirs with every request.
func (q *request) offer(r *agent.Request, taught []string) error {
	mode, names, err := q.choice()
	if err != nil || mode == "none" {
		return err
	}
	r.Tools = slices.DeleteFunc(slices.Clone(taught), func(name string) bool { return !slices.Contains(names, name) })
	if r.MustCall = mode == "required"; r.MustCall && len(r.Tools) == 0 {
		return invalid("tool_choice", "asks for a call of %.200s, but this model's support set teaches %s",
			cmp.Or(strings.Join(names, " or "), "some tool, with none offered"), listTaught(taught))
	}
	return q.schemas(r)
}

// schemas gives r the schemas of the tools that it may call. Of the others, only the size matters.
func (q *request) schemas(r *agent.Request) error {
	r.Schemas = map[string]json.RawMessage{}
	seen := map[string]bool{}
	for i, tool := range q.tools.Array() {
		name, schema := toolName(tool), []byte(cmp.Or(tool.Get("function.parameters").Raw, tool.Get("parameters").Raw))
		callable := slices.Contains(r.Tools, name)
		if !callable && len(schema) <= tools.MaxSchemaBytes {
			continue
		}
		place := fmt.Sprintf("tools[%d]", i)
		if seen[name] {
			return invalid(place, "is a second tool called %.64q; offer one", name)
		}
		if _, err := tools.Compile(schema); err != nil {
			return invalid(place, "is the tool %.64q, whose parameters cannot be used: %v", name, err)
		}
		if seen[name] = true; len(schema) > 0 {
			r.Schemas[name] = schema
		}
	}
	return nil
}

// choice reads tool_choice, and returns the names of the tools that it allows.
func (q *request) choice() (mode string, names []string, _ error) {
	if older := q.functionCall.Result; older.IsObject() {
		return "", nil, invalid("function_call", "asks for %.60q, but calls are made only through tools and tool_choice", older.Get("name").Str)
	}
	choice := q.toolChoice.Result
	mode, names = choice.Str, toolNames(q.tools.Result)
	switch allowed := choice.Get("allowed_tools"); {
	case choice.Get("type").Str == "allowed_tools":
		if allowed.Exists() { // which /v1/responses leaves out
			choice = allowed
		}
		mode, names = choice.Get("mode").Str, toolNames(choice.Get("tools"))
	case choice.IsObject():
		mode, names = "required", []string{toolName(choice)}
	}
	if !slices.Contains([]string{"", "none", "auto", "required"}, mode) {
		return "", nil, invalid("tool_choice", `must be "none", "auto", "required" or a function`)
	}
	return mode, names, nil
}

func toolName(tool gjson.Result) string {
	return cmp.Or(tool.Get("function.name").Str, tool.Get("custom.name").Str, tool.Get("name").Str, tool.Get("type").Str)
}

func toolNames(list gjson.Result) (names []string) {
	for _, tool := range list.Array() {
		names = append(names, toolName(tool))
	}
	return names
}

func listTaught(taught []string) string { return cmp.Or(strings.Join(taught, ", "), "it no tool") }
