package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"metatrain/cli"
)

// With the arguments of serve, the test binary is the server.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// tryServer serves a small model under two names. Without retrieval, even its replies differ from request to request.
func tryServer(t *testing.T, probes int, work func(*trial)) {
	const dir = "../../cli/testdata/format1/adapted"
	command := []string{
		os.Args[0], "serve", "--model", "a=" + dir, "b=" + dir, "--queue", "256", "--device", "cpu", "--threads", "1",
		"--set", "reply.by_state=0", "--set", "reply.precedents=0",
	}
	err := withServer(command, func(base string, _ int) error {
		trial, err := prepare(t.Context(), base, probes)
		if err == nil {
			work(trial)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestSixtyFourClients(t *testing.T) {
	const clients, requests = 64, 3 // between them they show every behaviour
	tryServer(t, 16, func(trial *trial) {
		if n := len(trial.distinct); n < 8 {
			t.Errorf("only %d of the replies differ, so a mix-up might not show", n)
		}
		counts, _, err := trial.run(t.Context(), clients, func(sent int) bool { return sent < requests })
		if err != nil || len(counts) != 5 || counts["turned away"] > 0 {
			t.Errorf("got %v, %v", counts, err)
		}
		// It ends with the test binary's own timeout if a request keeps its place.
		root := *trial.server
		root.Base = strings.TrimSuffix(root.Base, "/v1")
		for busy := true; busy; time.Sleep(time.Millisecond) {
			health, err := root.Call(t.Context(), time.Minute, "metatrain", "/health", nil)
			if busy = health.Get("requests").Int() > 0; err != nil {
				t.Error(err)
			}
		}
	})
}

func TestTheTrialSeesAMixUp(t *testing.T) {
	tryServer(t, 2, func(trial *trial) {
		p := trial.probes
		p[0].text, p[0].seed, p[1].text, p[1].seed = p[1].text, p[1].seed, p[0].text, p[0].seed
		if _, _, err := trial.run(t.Context(), 1, func(sent int) bool { return sent < 1 }); err == nil || !strings.Contains(err.Error(), "on the idle server") {
			t.Errorf("got %v", err)
		}
	})
}
