package cli

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"metatrain/cli/internal/serve"
	"metatrain/internal/chat"
)

const servedModel = "testdata/format1/adapted"

func TestServeAnswersASimulatedUserWhoHasTheKey(t *testing.T) {
	key := writeText(t, "\ufeffs3cret\r\n", t.TempDir(), "key.txt")
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- execute(ctx, []string{
			"serve", "--model", servedModel, "desk=" + servedModel, "--listen", "127.0.0.1:0", "--key-file", key,
			"--speaker", "system", "--set", "reply.only_support=true", "--threads", "1",
		}, nil, stdout, io.Discard)
	}()
	base, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatalf("exit %d", <-status)
	}
	simulate := []string{"simulate", "--model", servedModel, "--against", base, "-n", "1", "--max-turns", "2", "--threads", "1"}
	t.Setenv(chat.KeyVariable, "wrong")
	refuse(t, 1, "401", simulate...)
	t.Setenv(chat.KeyVariable, "s3cret")
	refuse(t, 1, "[adapted desk]", simulate...)
	out := succeed(t, "", append(simulate, "--against-model", "desk")...)
	_, reply, _ := strings.Cut(out, `{"speaker":"system"`)
	if reply, _, _ = strings.Cut(reply, "}"); !strings.Contains(fileText(t, servedModel, "support.jsonl"), `"system"`+reply+"}") {
		t.Errorf("want a reply from the support set: %s", out)
	}
	table := succeed(t, "", "eval", "--against", base, "--against-model", "desk", "--suite", "demo", "--limit", "2", "--speaker", "system")
	if !strings.Contains(table, "prompted") || !strings.Contains(table, "over TF-IDF") {
		t.Errorf("want the served model beside the baseline:\n%s", table)
	}
	refuse(t, 2, "takes the place of --model", "eval", "--against", base, "--model", servedModel)
	if stop(); <-status != 0 {
		t.Error("a server that is asked to stop must exit with 0")
	}
}

func TestServeAnnouncesTheModelsOwnPrecision(t *testing.T) {
	run := t.TempDir()
	succeed(t, "", "train", "--config", "tiny", "--set", "train.steps=1", "--set", "model.cpu_precision=bf16", "--out", run)
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	go func() {
		_, _ = bufio.NewReader(printed).ReadString('\n')
		stop()
	}()
	var said strings.Builder
	execute(ctx, []string{"serve", "--model", run, "--listen", "127.0.0.1:0"}, nil, stdout, &said)
	stdout.Close()
	if first, _, _ := strings.Cut(said.String(), "\n"); strings.Contains(first, "on cpu") && !strings.Contains(first, "bf16") || !strings.HasPrefix(first, "computing on") {
		t.Errorf("want bf16, or the want of it: %s", said.String())
	}
}

func TestServeNeedsAKeyOrAFlagBeyondLoopback(t *testing.T) {
	for listen, open := range map[string]bool{"127.0.0.1:80": false, "[::1]:80": false, ":80": true, "0.0.0.0:80": true, "[::]:80": true, "": true} {
		for _, o := range []serve.Options{{}, {Key: "k"}, {AnyHost: true}} {
			_, err := (&serveCall{listen: listen, options: o}).address()
			if want := open && o == (serve.Options{}); (err != nil) != want {
				t.Errorf("%q with %+v: %v", listen, o, err)
			}
		}
	}
}

func TestServeRefusesWrongCalls(t *testing.T) {
	t.Setenv(serveKeyVariable, "")
	args := func(more ...string) []string {
		return slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--model", servedModel}, more)
	}
	refuse(t, 2, "--model is needed", "serve")
	refuse(t, 2, `two models would be called "adapted"`, args(servedModel+"/")...)
	refuse(t, 2, "NAME=FOLDER", args("name=")...)
	refuse(t, 2, "such as 127.0.0.1:8080", args("--listen", "8080")...)
	refuse(t, 2, "--timeout is 0s", args("--timeout", "0")...)
	refuse(t, 1, "must hold just a key", args("--key-file", writeText(t, "\n", t.TempDir(), "empty"))...)
	refuse(t, 1, "nowhere", args("nowhere")...)
	t.Setenv(serveKeyVariable, "s3cret")
	refuse(t, 2, "contradicts", args("--no-key")...)
}
