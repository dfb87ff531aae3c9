package serve

import (
	"fmt"
	"slices"

	"metatrain/agent"
	"metatrain/internal/text"
)

// maxNotes bounds the memory and the log that clients can fill with names of tools.
const maxNotes = 200

// noteOnce tells the server's owner of something that requests hold to no effect.
func (s *Server) noteOnce(format string, args ...any) {
	note := text.OneLine(fmt.Sprintf(format, args...))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.noted[note] || len(s.noted) == maxNotes {
		return
	}
	s.options.Log.Print("note: ", note)
	if s.noted[note] = true; len(s.noted) == maxNotes {
		s.options.Log.Printf("note: that makes %d notes, and no more are logged", maxNotes)
	}
}

// noteLeftOut notes the parts of a request that the bot will not use.
func (s *Server) noteLeftOut(q *request, bot *agent.Agent, taught []string) {
	if q.instructions != "" || slices.ContainsFunc(q.messages, func(m message) bool { return m.instructs() && m.Content.Exists() }) {
		s.noteOnce(`system and developer messages are left out; send what a bot may say in the request's "facts"`)
	}
	if len(q.facts) > 0 && !bot.Settings().Reply.IsBot() {
		s.noteOnce(`the model %s is not set up as a bot, and leaves "facts" out`, q.model)
	}
	if len(toolNames(q.functions.Result)) > 0 {
		s.noteOnce(`the model %s calls none of the older "functions"; offer them as "tools". Its support set teaches %s`, q.model, listTaught(taught))
	}
	for _, name := range toolNames(q.tools.Result) {
		if !slices.Contains(taught, name) {
			s.noteOnce("the model %s was offered the tool %.64q, which it will never call: its support set teaches %s", q.model, name, listTaught(taught))
		}
	}
}
