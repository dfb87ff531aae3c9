package crosswoz_test

import (
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/internal/hub/hubtest"
	"metatrain/model"
	"metatrain/tasks/crosswoz"
)

func init() { crosswoz.Untrained = untrained }

func untrained(t *testing.T) *agent.Agent {
	t.Helper()
	c, err := configs.Load("matcher")
	if err != nil {
		t.Fatal(err)
	}
	c.Model.Init = hubtest.DeepEncoder(t, "酒 店 景 点", 2, 32)
	a, err := agent.Start(t.Context(), c.Model, c.Agent(), nil, model.Device{Kind: "cpu", Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return a
}
