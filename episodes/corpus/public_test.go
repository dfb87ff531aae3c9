package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"metatrain/episodes"
)

const starFile = `{"DialogueID": 7, "CompletionLevel": "Complete",
 "Scenario": {"Happy": false, "MultiTask": true, "Domains": [null], "WizardCapabilities": [
   {"Domain": "weather", "Task": "weather"}, {"Domain": null, "Task": "trivia"}]},
 "Events": [
  {"Agent": "UserGuide", "Action": "instruct", "Text": "Ask about rain."},
  {"Agent": "User", "Action": "utter", "Text": "Will it rain?"},
  {"Agent": "Wizard", "Action": "query", "APIName": "weather", "Constraints": [{"Day": "today"}]},
  {"Agent": "KnowledgeBase", "Action": "return_item", "Item": {"Sky": "clear"}, "TotalItems": 3},
  {"Agent": "Wizard", "Action": "request_suggestions", "Text": "no rain"},
  {"Agent": "Wizard", "Action": "pick_suggestion", "ActionLabel": "forecast", "PrimaryItem": {"Sky": "clear"}, "Text": "It stays dry."},
  {"Agent": "Wizard", "Action": "query", "APIName": "trivia", "Constraints": []},
  {"Agent": "KnowledgeBase", "Action": "return_item", "TotalItems": 0},
  {"Agent": "User", "Action": "complete"}]}`

const crossWOZFile = `{"31": {"sys-usr": [1, 2], "type": "单领域", "goal": [[1, "餐馆", "名称", "", false]], "messages": [
  {"role": "usr", "content": "哪里能吃面？", "dialog_act": [["Request", "餐馆", "名称", ""]], "user_state": [[1]]},
  {"role": "sys", "content": "街角那家。", "dialog_act": [], "sys_state": {"a": 1}, "sys_state_init": {"a": 2}}]}}`

func metalwozLine(id, domain, more string) []byte {
	return []byte(`{"id": "` + id + `", "domain": "` + domain + `", "task_id": "t", "turns": ["Hi", "Hello"]` + more + "}\n")
}

// publicFiles is a data folder in the makers' layouts, with each zip file's entries.
var publicFiles = map[string]map[string][]byte{
	"metalwoz-v1.zip": {
		"dialogues/ALARM_SET.txt": metalwozLine("a", "ALARM_SET", ""),
		"dialogues/SKI_BOT.txt":   metalwozLine("b", "SKI_BOT", ""),
		"tasks.txt":               []byte(`{"task_id": "t", "domain": "SKI_BOT", "bot_prompt": "Help"}`),
	},
	"metalwoz-test-v1.zip": {
		"dstc8_metalwoz_heldout.zip": zipOf(map[string][]byte{"dialogues/TOURISM.txt": metalwozLine("c", "TOURISM", "")}),
		"dstc8_multiwoz2.0.zip": zipOf(map[string][]byte{
			"dialogues/taxi.txt": metalwozLine("SNG1", "taxi", `, "user_id": "user", "bot_id": "bot", "annotations": [{}, {}]`),
		}),
		"test_spec.jsonl": []byte(`{"target_dlg": "c", "support_dlgs": [], "predict_turn": 1}`),
	},
	"star.zip": {
		"STAR-1/dialogues/7.json":           []byte(starFile),
		"STAR-1/dialogues/8.json":           []byte(`{"DialogueID": 8, "CompletionLevel": "EarlyDisconnectDuringDialogue", "Events": []}`),
		"STAR-1/tasks/weather/weather.json": []byte(`{"task": "weather", "replies": {"hello": "Hi"}}`),
	},
	"crosswoz/val.json.zip": {"val.json": []byte(crossWOZFile)},
}

func writeFiles(dir string, files map[string][]byte) string {
	for name, data := range files {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, data, 0o644))
	}
	return dir
}

func TestLoadZippedAndUnpacked(t *testing.T) {
	raw := func(s string) json.RawMessage { return json.RawMessage(s) }
	greeting := script([]string{"s:Hi", "u:Hello"})[0].Turns
	want := map[string]dialogues{
		"metalwoz": {
			{ID: "a", Domain: "ALARM_SET", Task: "t", Turns: greeting, Corpus: "metalwoz"},
			{ID: "b", Domain: "SKI_BOT", Task: "t", Turns: greeting, Corpus: "metalwoz"},
		},
		"metalwoz-test": {
			{ID: "c", Domain: "TOURISM", Task: "t", Turns: greeting, Corpus: "metalwoz-test", Part: "heldout"},
			{ID: "SNG1", Domain: "taxi", Task: "t", Turns: greeting, Corpus: "metalwoz-test", Part: "multiwoz"},
		},
		"star": {{
			ID: "7", Domain: "trivia+weather", Task: "trivia+weather", Corpus: "star", Kind: "multi-task",
			Domains: []string{"trivia", "weather"}, Tasks: []string{"trivia", "weather"},
			Turns: []episodes.Turn{
				{Speaker: episodes.User, Text: "Will it rain?"},
				{Speaker: episodes.System, Text: "It stays dry.", Notes: &episodes.Notes{Acts: []episodes.Act{{Intent: "forecast"}}, Action: "forecast", Item: raw(`{"Sky":"clear"}`)}},
			},
			Lookups: []episodes.Lookup{
				{Before: 1, API: "weather", Constraints: raw(`[{"Day":"today"}]`), Result: raw(`{"Sky":"clear"}`), Total: 3},
				{Before: 2, API: "trivia", Constraints: raw(`[]`)},
			},
		}},
		"crosswoz": {{
			ID: "31", Domain: "餐馆", Corpus: "crosswoz", Part: "val", Kind: "单领域", Goal: raw(`[[1,"餐馆","名称","",false]]`),
			Turns: []episodes.Turn{
				{Speaker: episodes.User, Text: "哪里能吃面？", Notes: &episodes.Notes{
					Acts: []episodes.Act{{Intent: "Request", Domain: "餐馆", Slot: "名称"}}, State: raw(`[[1]]`),
				}},
				{Speaker: episodes.System, Text: "街角那家。", Notes: &episodes.Notes{State: raw(`{"a":1}`), InitialState: raw(`{"a":2}`)}},
			},
		}},
	}
	zipped, unpacked := t.TempDir(), t.TempDir()
	for name, entries := range publicFiles {
		writeFiles(zipped, map[string][]byte{name: zipOf(entries)})
		writeFiles(filepath.Join(unpacked, strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), "val.json")), entries)
	}
	for _, name := range []string{metalwoz, metalwozTest, star, crosswoz} {
		path := must(Find(zipped, name))
		var shown bytes.Buffer
		check(Write(&shown, want[name]))
		for how, got := range map[string]dialogues{
			"zipped": must(Load(zipped, name)), "unpacked": must(Load(unpacked, name)),
			"as any path": must(Read(path, Options{})), "written and read": must(readBytes(shown.Bytes(), Options{})),
		} {
			if !reflect.DeepEqual(got, want[name]) {
				t.Errorf("%s, %s:\n got %s\nwant %s", name, how, must(json.Marshal(got)), must(json.Marshal(want[name])))
			}
		}
		if Licence(name) == "" {
			t.Errorf("%s has no licence", name)
		}
	}
}

func TestMissingCorpusSaysHowToFetchIt(t *testing.T) {
	_, err := Load(t.TempDir(), "star")
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "metatrain data fetch star") {
		t.Fatal(err)
	}
}

func TestHeldOutStaysHeldOutInAUsersFile(t *testing.T) {
	for line, want := range map[string]episodes.Split{
		string(metalwozLine("a", "SKI_BOT", "")): episodes.Test,
		string(metalwozLine("a", "TOURISM", "")): episodes.Test,
		string(metalwozLine("a", "hotel", "")):   episodes.Train, // the user's own, not MultiWOZ's or STAR's
		`{"dataset": "metalwoz", "domains": ["TOURISM"], "turns": [{"speaker": "user", "utterance": "Hi"}]}`:   episodes.Test,
		`{"corpus": "star", "domain": "bank+hotel", "turns": []}`:                                              "",
		`{"dataset": "star", "domains": ["bank", "hotel"], "turns": [{"speaker": "user", "utterance": "Hi"}]}`: "",
	} {
		if got := episodes.SplitOf(must(ParseLine([]byte(line)))); got != want {
			t.Errorf("%s is %q, want %q", line, got, want)
		}
	}
}

func TestACorpusIsFoundUnpackedInTheWorkingFolder(t *testing.T) {
	table := []byte("text,category\nWhere is my card?,card_arrival\n")
	t.Chdir(writeFiles(t.TempDir(), map[string][]byte{"banking77/train.csv": table, "banking77/test.csv": table}))
	got := each(must(Load(".", "banking77")), func(d episodes.Dialogue) string { return d.ID + " " + d.Task })
	if want := "train-1 card_arrival, test-1 card_arrival"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
