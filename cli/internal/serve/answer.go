package serve

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sort"
	"strings"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/ngram"
	"metatrain/internal/tools"
)

// The least values that reply.temperature and reply.top_p take. The protocol's go down to 0.
const (
	minTemperature = 0.2
	minTopP        = 0.05
)

// answer is the outcome of a request, which its route puts into shape.
type answer struct {
	*request
	id                        string
	created                   int64
	replies                   []reply
	promptTokens, replyTokens int
}

type reply struct {
	agent.Reply
	call   *toolCall
	finish string // "stop", "length" or "tool_calls"
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request, route *route) error {
	body, err := readBody(w, r, s.options.MaxBody)
	if err != nil {
		return err
	}
	q, err := parseRequest(body, route)
	if err != nil {
		return err
	}
	_, fault := q.dialogue(episodes.System) // which is told at once, not after the wait
	if err := cmp.Or(s.checkName(q.model), fault); err != nil {
		return err
	}
	a := answer{request: q, id: rand.Text(), created: time.Now().Unix()}
	err = s.queue.run(r.Context(), func(ctx context.Context) error { return s.fill(ctx, &a, s.models[q.model].Agent()) })
	switch {
	case errors.Is(err, agent.ErrNoCall):
		return invalid("tool_choice", "asks for a call, but %v", err)
	case errors.Is(err, agent.ErrBadResult), errors.Is(err, tools.ErrTooLarge):
		return invalid(route.input, "cannot be answered, since %v", err)
	case err != nil:
		return err
	case q.stream:
		return writeEvents(w, route.events(a))
	}
	return writeJSON(w, http.StatusOK, route.whole(a))
}

func (s *Server) fill(ctx context.Context, a *answer, bot *agent.Agent) error {
	dialogue, err := a.dialogue(SpeakerOf(bot))
	if err != nil {
		return err
	}
	taught := bot.Tools()
	s.noteLeftOut(a.request, bot, taught)
	if err := a.offer(&dialogue, taught); err != nil {
		return err
	}
	count, marks := tokenCounter(bot)
	for i := range a.n {
		tuned, err := bot.With(a.settings(bot.Settings(), i))
		if err != nil {
			return err
		}
		r := reply{finish: "tool_calls"}
		if r.Reply, err = tuned.Answer(ctx, dialogue); err != nil {
			return err
		}
		if r.Call != nil {
			r.call = &toolCall{"call_" + rand.Text(), "function", function{r.Call.Name, string(r.Call.Arguments)}}
			a.replyTokens += count(r.call.Function.Arguments)
		} else {
			r.Text, r.finish = a.cut(r.Text, count)
			a.replyTokens += count(r.Text)
		}
		a.replies = append(a.replies, r)
	}
	for _, turn := range dialogue.History {
		a.promptTokens += count(turn.Text) + marks
	}
	return nil
}

// tokenCounter counts a text's tokens, and says how many mark a turn. A bot without a language model counts words.
func tokenCounter(a *agent.Agent) (count func(string) int, marks int) {
	m := a.Model()
	if m == nil {
		return func(text string) int { return len(ngram.Words(text)) }, 0
	}
	marks = len(m.Tokens(episodes.Turn{}))
	return func(text string) int { return len(m.Tokens(episodes.Turn{Text: text})) - marks }, marks
}

// settings returns s as the request changes it for one of its choices.
func (q *request) settings(s agent.Settings, choice int) agent.Settings {
	if q.seed != nil {
		s.Seed = uint64(*q.seed)
	}
	s.Seed += uint64(choice)
	if q.temperature != nil {
		s.Reply.Temperature = max(*q.temperature, minTemperature)
	}
	if q.topP != nil {
		s.Reply.TopP = max(*q.topP, minTopP)
	}
	return s
}

// cut applies stop and max_tokens to a whole reply, and returns the reason for where it ends.
// Handing the limit to the model would not bound a retrieved reply.
func (q *request) cut(text string, count func(string) int) (_, reason string) {
	end := len(text)
	for _, stop := range q.stop {
		if at := strings.Index(text, stop); stop != "" && at >= 0 {
			end = min(end, at)
		}
	}
	if text = text[:end]; q.maxTokens == nil || count(text) <= *q.maxTokens {
		return text, "stop"
	}
	runes := []rune(text)
	fits := sort.Search(len(runes), func(i int) bool { return count(string(runes[:i+1])) > *q.maxTokens })
	return string(runes[:fits]), "length"
}

// writeEvents, like writeJSON, fails only before it has sent anything. The events of a response are named
// after their type. Those of a completion have none, and a word ends them.
func writeEvents(w http.ResponseWriter, events []object) error {
	var body bytes.Buffer
	for _, e := range events {
		data, err := encode(e)
		if err != nil {
			return err
		} else if e["type"] != nil {
			fmt.Fprintf(&body, "event: %s\n", e["type"])
		}
		fmt.Fprintf(&body, "data: %s\n\n", data)
	}
	if events[0]["type"] == nil {
		body.WriteString("data: [DONE]\n\n")
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprint(w, &body)
	return nil
}
