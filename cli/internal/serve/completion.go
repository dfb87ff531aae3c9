package serve

import (
	"context"
	"crypto/rand"
	"net/http"
	"sort"
	"strings"
	"time"

	"metatrain/agent"
	"metatrain/episodes"
)

// The least values that reply.temperature and reply.top_p take. The protocol's go down to 0.
const (
	minTemperature = 0.2
	minTopP        = 0.05
)

// envelope is what a completion and each chunk of a streamed one begin with.
type envelope struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	Model   string `json:"model"`
}

type completion struct {
	envelope
	Choices []choice `json:"choices"`
	Usage   usage    `json:"usage"`
}

type choice struct {
	Index        int       `json:"index"`
	Message      content   `json:"message"`
	Logprobs     *struct{} `json:"logprobs"` // always null
	FinishReason string    `json:"finish_reason"`
	verdict
}

// verdict is our addition to the protocol.
type verdict struct {
	Confidence float64 `json:"confidence"`
	Source     string  `json:"source"`
}

type content struct {
	Role string `json:"role"`
	Text string `json:"content"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodPost); err != nil {
		return err
	}
	body, err := readBody(w, r, s.options.MaxBody)
	if err != nil {
		return err
	}
	q, err := parseRequest(body)
	if err != nil {
		return err
	}
	c, err := s.answer(r.Context(), q)
	switch {
	case err != nil:
		return err
	case q.stream:
		return writeEvents(w, c.chunks(q.streamOptions.IncludeUsage))
	}
	return writeJSON(w, http.StatusOK, c)
}

func (s *Server) answer(ctx context.Context, q *request) (c completion, _ error) {
	a, err := s.find(q.model)
	if err != nil {
		return c, err
	}
	history, err := q.history(Speaker(a))
	if err != nil {
		return c, err
	}
	if len(history) < len(q.messages) {
		s.noteInstructions.Do(func() {
			s.options.Log.Print("note: system and developer messages are left out, since these models take no instructions")
		})
	}
	c.envelope = envelope{"chatcmpl-" + rand.Text(), "chat.completion", time.Now().Unix(), q.model}
	err = s.queue.run(ctx, func(ctx context.Context) error { return c.fill(ctx, a, history, q) })
	return c, err
}

func (c *completion) fill(ctx context.Context, a *agent.Agent, history []episodes.Turn, q *request) error {
	const marks = 2 // the speaker's and the end's, around each turn
	count := func(text string) int { return len(a.Model().Tokens(episodes.Turn{Text: text})) - marks }
	for i := range q.n {
		tuned, err := a.With(q.settings(a.Settings(), i))
		if err != nil {
			return err
		}
		reply, err := tuned.RespondAs(ctx, Speaker(a), history)
		if err != nil {
			return err
		}
		text, reason := q.cut(reply.Text, count)
		c.Choices = append(c.Choices, choice{Index: i, Message: content{"assistant", text}, FinishReason: reason, verdict: verdict{reply.Confidence, reply.Source}})
		c.Usage.Completion += count(text)
	}
	for _, turn := range history {
		c.Usage.Prompt += count(turn.Text) + marks
	}
	c.Usage.Total = c.Usage.Prompt + c.Usage.Completion
	return nil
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
