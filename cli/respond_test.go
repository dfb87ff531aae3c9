package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
)

// Each answer is read before the next line is written, so this hangs if respond holds any back.
func TestRespondAnswersAPipeLineByLine(t *testing.T) {
	stdin, typed := io.Pipe()
	answers, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		defer stdin.Close()
		status <- execute(t.Context(), []string{"respond", "--model", "testdata/format1/adapted", "--json"}, stdin, stdout, io.Discard)
	}()
	decoder := json.NewDecoder(answers)
	for i, line := range []string{oneHistory, `{"turns": [`, "\x00\xff", strings.Repeat("x", maxLineBytes+1), oneHistory} {
		fmt.Fprintln(typed, line)
		var r response
		if err := decoder.Decode(&r); err != nil {
			t.Fatal(err)
		}
		if line != oneHistory {
			if !strings.HasPrefix(r.Error, fmt.Sprintf("line %d: ", i+1)) || r.Confidence != nil {
				t.Errorf("line %d: got %+v, want an error", i+1, r)
			}
		} else if r.Confidence == nil || *r.Confidence < 0 || *r.Confidence > 1 {
			t.Errorf("line %d: got %+v, want a reply with a confidence", i+1, r)
		}
	}
	typed.Close()
	if got := <-status; got != 1 {
		t.Errorf("exit %d, want 1", got)
	}
}

func TestRespondAdaptsInMemoryAsAdaptDoes(t *testing.T) {
	const base = "testdata/format2/run"
	saved := t.TempDir()
	succeed(t, "", "adapt", "--model", base, "--support", microSupport, "--out", saved)
	got := succeed(t, oneHistory, "respond", "--json", "--model", base, "--support", microSupport)
	if want := succeed(t, oneHistory, "respond", "--json", "--model", saved); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	refuse(t, 2, "standard input", "respond", "--model", base, "--support", "-")
}

func TestRespondReadsFactsAndToolsAsTheServerDoes(t *testing.T) {
	for field, want := range map[string]string{
		`"facts": {"open": 9}`: "line 1: facts must be a string or a list of strings",
		`"tools": [{"name": "find", "parameters": {"title": "` + strings.Repeat("a", 1<<16) + `"}}]`: `line 1: tools[0] is the tool "find"`,
	} {
		line := `{"messages": [{"role": "user", "content": "Hi"}], ` + field + "}"
		if _, log, status := callVerb(t, line, "respond", "--model", lighthouseModel); status != 1 || !strings.Contains(log, want) {
			t.Errorf("%.40s: exit %d with %s", field, status, log)
		}
	}
}
