package experiment

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/eval"
)

func TestAPromptedModelResumesCountsAndKeepsItsKey(t *testing.T) {
	const key = "s3cret-0123456789"
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if calls.Add(1) == 3 {
			w.WriteHeader(http.StatusPaymentRequired)
			fmt.Fprintf(w, `{"error": {"message": "no credit for %s"}}`, r.Header.Get("Authorization"))
			return
		}
		said := "User: " + strings.Join(strings.Fields(gjson.GetBytes(body, "messages.#.content").Raw), " ") + r.Header.Get("Authorization")
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}`, said)
	}))
	defer server.Close()
	var everything strings.Builder
	r := Runner{Note: func(message string) { everything.WriteString(message) }}
	e := Evaluation{
		Against: Server{server.URL + "/v1?token=" + key, "m", key}, Set: []string{"prompt.parallel=1"}, Out: t.TempDir(),
		TestSet: TestSet{Suite: "demo", SupportSizes: []int{2}, Limit: 5},
	}
	_, err := r.Evaluate(t.Context(), e)
	if err == nil || !strings.Contains(err.Error(), "no credit for Bearer ***") {
		t.Fatalf("got %v", err)
	}
	_, err = r.Evaluate(t.Context(), e)
	must(t, err)
	result, err := eval.Read(e.Out)
	must(t, err)
	if got := *result.Metrics.Usage; got != (eval.Usage{Replies: 5, Cached: 2, PromptTokens: 500, ReplyTokens: 35}) || calls.Load() != 6 {
		t.Errorf("the usage is %+v, after %d calls", got, calls.Load())
	}
	dialogues := corpus.Demo()
	for _, record := range result.Records { // each reply is an echo of its prompt
		prompt := record.Replies[eval.Prompted].Text
		for _, id := range record.Support {
			for _, turn := range dialogues[slices.IndexFunc(dialogues, func(d episodes.Dialogue) bool { return d.ID == id })].Turns {
				if !strings.Contains(prompt, turn.Text) {
					t.Fatalf("the prompt lacks %q: %s", turn.Text, prompt)
				}
			}
		}
		if end := record.Context[len(record.Context)-1].Text + `"]Bearer ***`; !strings.HasPrefix(prompt, `["You play the user`) || !strings.HasSuffix(prompt, end) {
			t.Errorf("the prompt does not end with its own context: %s", prompt)
		}
	}
	must(t, filepath.WalkDir(e.Out, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			everything.WriteString(readFile(t, path))
		}
		return err
	}))
	if all := everything.String(); strings.Contains(all, key) || !strings.Contains(all, "m at "+server.URL+"/v1") {
		t.Error("the key was written down, or the model was not")
	}

	e.Overwrite, e.Set = true, []string{"reply.temperature=1"}
	results, err := r.Evaluate(t.Context(), e)
	if must(t, err); results[0].Metrics.Usage.Cached != 0 {
		t.Error("the cache answered another request")
	}
}
