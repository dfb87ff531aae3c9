package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"metatrain/agent"
	"metatrain/cli/internal/progress"
	"metatrain/cli/internal/serve"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/text"
	"metatrain/internal/tools"
	"metatrain/retrieval"
)

func newRespondCommand() *cobra.Command {
	c := newCall(&cobra.Command{
		Use:   "respond --model DIR|--support PATH",
		Short: "Chat with a model, or have it continue dialogues from a pipe",
		Long: `On a terminal, chat with a model: you play the other speaker. On a pipe, read one dialogue a line, as
'data show' prints them, and write the next turn of each. A bad line gets an error and does not end
the stream, but the exit status is then 1.

A bot that has learned tools calls them in a chat, where you type the result, and with --json, where
you send the dialogue again with the call and its result. A line's "facts" are sentences that the bot may state.
With --support and no --model, the bot is the built-in matcher that suits the dialogues.`,
		Example: `  metatrain respond --model checkpoints/mine
  metatrain respond --support examples/bikes.txt
  echo '{"turns": [{"speaker": "system", "text": "How can I help?"}]}' | metatrain respond --model checkpoints/mine --json`,
	}, modelFlags, fileFlags)
	support := c.Flags().StringArray("support", nil, "first adapt to the dialogues at this `path`, saving nothing (repeatable)")
	asJSON := c.Flags().Bool("json", false, "write each reply as JSON, with its source, its confidence and the other candidates")
	return c.does(func([]string) error {
		a, err := c.openAdapted(*support)
		if err != nil {
			return err
		}
		r := responder{a, *asJSON, c.OutOrStdout(), c.ErrOrStderr()}
		if !progress.IsTerminal(c.InOrStdin()) {
			return r.stream(c.Context(), c.InOrStdin())
		}
		c.Announce(a)
		return r.chat(c.Context(), c.InOrStdin())
	})
}

// openAdapted opens --model, or else a built-in matcher, and adapts it to the dialogues at some paths.
func (c *call) openAdapted(paths []string) (*agent.Agent, error) {
	if len(paths) == 0 {
		return c.openModel()
	} else if slices.Contains(paths, "-") {
		return nil, usagef("--support cannot be standard input, which is the chat")
	}
	c.reading.Support, c.Progress = new(corpus.SupportSize), nil
	support, err := c.read(paths...)
	if err != nil {
		return nil, err
	}
	a, err := c.OpenWith(c.Context(), c.model, nil, c.assignments...)
	if err != nil {
		return nil, err
	}
	return c.AdaptTo(c.Context(), a, support)
}

type responder struct {
	agent     *agent.Agent
	json      bool
	out, info io.Writer
}

// response is a line of output with --json.
type response struct {
	ID         string                `json:"id"`
	Response   *string               `json:"response,omitempty"`
	Source     string                `json:"source,omitempty"`
	Candidates []retrieval.Candidate `json:"candidates,omitempty"`
	Confidence *float64              `json:"confidence,omitempty"`
	From       *agent.Citation       `json:"from,omitempty"`
	Call       *agent.Call           `json:"call,omitempty"`
	Handover   bool                  `json:"handover,omitempty"`
	State      map[string]string     `json:"state,omitempty"`
	Spans      []episodes.Span       `json:"spans,omitempty"`
	Error      string                `json:"error,omitempty"`
}

func responseOf(id string, request agent.Request, reply agent.Reply) response {
	for _, turn := range slices.Backward(request.History) {
		if turn.Speaker == episodes.User { // In JSON, a span counts characters.
			for i, s := range reply.Spans {
				reply.Spans[i].Start, reply.Spans[i].End = utf8.RuneCountInString(turn.Text[:s.Start]), utf8.RuneCountInString(turn.Text[:s.End])
			}
			break
		}
	}
	return response{
		ID: id, Response: &reply.Text, Source: reply.Source, Candidates: reply.Candidates, Confidence: &reply.Confidence,
		From: reply.From, Call: reply.Call, Handover: reply.Handover, State: reply.State, Spans: reply.Spans,
	}
}

// stream writes one line for each line that is not blank, so that input and output stay aligned.
func (r responder) stream(ctx context.Context, in io.Reader) error {
	number, bad := 0, 0
	for line, err := range readLines(ctx, in) {
		if number++; err == nil && len(bytes.TrimSpace(line)) == 0 {
			continue
		} else if err == nil {
			err = r.continueDialogue(ctx, line, strconv.Itoa(number))
		}
		if isBadInput(err) {
			bad++
			message := fmt.Sprintf("line %d: %v", number, err)
			fmt.Fprintln(r.info, "metatrain:", text.OneLine(message))
			err = r.write(response{ID: strconv.Itoa(number), Error: message}, "")
		}
		if err != nil {
			return err
		}
	}
	if bad > 0 {
		return fmt.Errorf(`lines not read: %d; each must be a dialogue such as {"turns": [{"speaker": "system", "text": "Hello"}]}`, bad)
	}
	return nil
}

// badLine is the error of a line that cannot be read.
type badLine struct{ error }

// isBadInput reports whether an error is the fault of one line, so that the next may still be answered.
func isBadInput(err error) bool {
	return errors.As(err, new(badLine)) || errors.Is(err, agent.ErrBadResult) || errors.Is(err, agent.ErrTooLong)
}

func (r responder) continueDialogue(ctx context.Context, line []byte, number string) error {
	d, err := corpus.ParseLine(line)
	request := agent.Request{History: d.Turns, Lookups: d.Lookups}
	if r.json {
		request.Tools = r.agent.Tools()
	}
	if err := cmp.Or(err, serve.ReadFactsAndTools(line, &request)); err != nil {
		return badLine{err}
	}
	reply, err := r.agent.Answer(ctx, request)
	if err != nil {
		return err
	}
	return r.write(responseOf(cmp.Or(d.ID, number), request, reply), reply.Text)
}

// write prints one line: the response with --json, or else the plain text.
func (r responder) write(whole response, plain string) error {
	if r.json {
		return text.WriteJSON(r.out, whole)
	}
	_, err := fmt.Fprintln(r.out, text.OneLine(plain))
	return err
}

func (r responder) chat(ctx context.Context, in io.Reader) error {
	fresh := agent.Request{Speaker: serve.SpeakerOf(r.agent), Tools: r.agent.Tools()}
	request, call, person := fresh, (*agent.Call)(nil), fresh.Speaker.Other()
	fmt.Fprintf(r.info, "You are the %s and the model is the %s. An empty line lets it speak, /new starts over, and Ctrl-D ends.\n%[1]s> ", person, fresh.Speaker)
	defer fmt.Fprintln(r.info)
	for line, err := range readLines(ctx, in) {
		if said := strings.TrimSpace(string(line)); said == "/new" {
			request, call = fresh, nil
		} else if err == nil {
			request, call, err = r.exchange(ctx, request, call, said)
		}
		switch {
		case isBadInput(err):
			fmt.Fprintln(r.info, err)
		case errors.Is(err, context.Canceled):
			return nil
		case err != nil:
			return err
		}
		if call != nil {
			fmt.Fprint(r.info, "result> ")
		} else {
			fmt.Fprintf(r.info, "%s> ", person)
		}
	}
	return nil
}

// exchange adds what the person said to a chat, as a turn or as the result of an open call, and shows the
// model's answer. It returns the chat and its open call after that, or as they were if there is no answer.
func (r responder) exchange(ctx context.Context, before agent.Request, call *agent.Call, said string) (agent.Request, *agent.Call, error) {
	request := before
	if call != nil {
		request.Lookups = append(slices.Clip(request.Lookups), episodes.Lookup{Before: len(request.History), API: call.Name, Constraints: call.Arguments, Result: tools.AsJSON(said), Total: -1})
	} else if said != "" {
		request.History = append(slices.Clip(request.History), episodes.Turn{Speaker: request.Speaker.Other(), Text: said})
	}
	reply, err := r.agent.Answer(ctx, request)
	if err != nil {
		return before, call, err
	}
	whole, shown := responseOf("chat", request, reply), reply.Text
	if reply.Call != nil {
		shown = reply.Call.Name + " " + string(reply.Call.Arguments)
	} else {
		request.History = append(request.History, episodes.Turn{Speaker: reply.Speaker, Text: reply.Text})
	}
	return request, reply.Call, r.write(whole, fmt.Sprintf("%s> %s  [%s]", reply.Speaker, shown, reply.Source))
}
