package serve

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
)

// chunk is one event of a streamed completion.
type chunk struct {
	envelope
	Choices []chunkChoice `json:"choices"`
	Usage   *usage        `json:"usage"`
}

type chunkChoice struct {
	Index        int               `json:"index"`
	Delta        map[string]string `json:"delta"`
	FinishReason *string           `json:"finish_reason"`
	verdict
}

// chunks cuts a completion into words. There is nothing to send before it is whole, since a reply
// is chosen among whole candidates. In return an error keeps its status, and the first chunk can
// already tell the confidence.
func (c completion) chunks(withUsage bool) (chunks []chunk) {
	c.Object = "chat.completion.chunk"
	for _, whole := range c.Choices {
		add := func(delta map[string]string, reason *string) {
			chunks = append(chunks, chunk{c.envelope, []chunkChoice{{whole.Index, delta, reason, whole.verdict}}, nil})
		}
		add(map[string]string{"role": whole.Message.Role, "content": ""}, nil)
		for word := range strings.SplitAfterSeq(whole.Message.Text, " ") {
			add(map[string]string{"content": word}, nil)
		}
		add(map[string]string{}, &whole.FinishReason)
	}
	if withUsage {
		chunks = append(chunks, chunk{c.envelope, []chunkChoice{}, &c.Usage})
	}
	return chunks
}

// writeEvents sends server-sent events. Like writeJSON, it fails only before it has sent anything.
func writeEvents(w http.ResponseWriter, chunks []chunk) error {
	var events bytes.Buffer
	for _, c := range chunks {
		data, err := encode(c)
		if err != nil {
			return err
		}
		fmt.Fprintf(&events, "data: %s\n\n", data)
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprintf(w, "%sdata: [DONE]\n\n", &events)
	return nil
}
