package agent_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/retrieval"
)

// The tests named Hub hold the built-in matchers to their behaviour, for which they download the encoders.

func hubBase(t *testing.T, encoder string) *agent.Agent {
	if os.Getenv("METATRAIN_HUB") == "" {
		t.Skip("set METATRAIN_HUB=1 to let this test download the sentence encoders")
	}
	settings := must(configs.Load("tiny")).Agent()
	settings.Speaker = episodes.System
	return must(agent.Open(t.Context(), encoder, model.Config{}, settings, model.Device{Kind: "cpu"}))
}

var hubBots = map[string]*agent.Agent{}

func hubBot(t *testing.T, file string) *agent.Agent {
	if base := hubBase(t, ""); hubBots[file] == nil {
		hubBots[file] = must(base.Adapt(t.Context(), must(corpus.Read(filepath.Join("../examples", file), corpus.Options{}))))
	}
	return hubBots[file]
}

// chat is a dialogue with a bot.
type chat struct {
	*testing.T
	agent.Request
	bot  *agent.Agent
	last agent.Reply
}

func newChat(t *testing.T, bot *agent.Agent) *chat {
	return &chat{T: t, bot: bot, Request: agent.Request{Tools: bot.Tools()}}
}

func (c *chat) fork() *chat {
	fork := *c
	fork.History, fork.Lookups = slices.Clone(c.History), slices.Clone(c.Lookups)
	return &fork
}

// expect has the bot answer. A want that begins with ! must be in no candidate.
func (c *chat) expect(wants ...string) *chat {
	c.Helper()
	c.last = must(c.bot.Answer(c.Context(), c.Request))
	got := c.last.Text
	if c.last.Call != nil {
		got = c.last.Call.Name + string(c.last.Call.Arguments)
	} else {
		c.History = append(c.History, episodes.Turn{Speaker: episodes.System, Text: got})
	}
	for _, want := range wants {
		if unwanted, not := strings.CutPrefix(want, "!"); not && strings.Contains(string(must(json.Marshal(c.last.Candidates))), unwanted) || !not && !strings.Contains(got, want) {
			c.Errorf("after %.900s it says %q, want %q", fmt.Sprint(c.History), got, want)
		}
	}
	return c
}

func (c *chat) says(text string, wants ...string) *chat {
	c.Helper()
	c.History = append(c.History, episodes.Turn{Speaker: episodes.User, Text: text})
	return c.expect(wants...)
}

// returns gives the last call its result.
func (c *chat) returns(result string, wants ...string) *chat {
	c.Helper()
	if c.last.Call == nil {
		c.Fatalf("after %v it has made no call", c.History)
	}
	c.Lookups = append(c.Lookups, episodes.Lookup{Before: len(c.History), API: c.last.Call.Name, Constraints: c.last.Call.Arguments, Result: json.RawMessage(result)})
	return c.expect(wants...)
}

func TestHubTheReadmesChat(t *testing.T) {
	newChat(t, hubBot(t, "bikes.txt")).
		says("Hi, my pedals are squeaking. Can you fix them?", "Which day").
		says("Friday, please.", "what name").
		says("Sam", "So that is the pedals on Friday, for Sam.").
		says("No, make it Monday.", "So that is the pedals on Monday, for Sam.").
		says("What will it cost?", "$30").
		says("OK, book it.", "You are booked.")
}

func TestHubOtherLanguagesGetTheirMatcherAndTheirFallback(t *testing.T) {
	vet, cakes := hubBot(t, "businesses/tierarzt.txt"), hubBot(t, "businesses/dangao.txt")
	for _, bot := range []*agent.Agent{vet, cakes} {
		if encoder := bot.Settings().Reply.Encoder; !strings.Contains(encoder, "multilingual") {
			t.Errorf("it has chosen %s", encoder)
		}
	}
	c := newChat(t, vet).says("Hallo, hier ist Anja Falk. Meine Schildkröte ist krank. Geht es am Samstag?", "Uhrzeit").
		says("So um 10 Uhr.", "Schildkröte, Samstag um 10 Uhr, für Anja Falk")
	c.fork().says("Da muss ich erst meinen Mann fragen.", "!ist eingetragen")
	c.says("Ja, gerne.", "ist eingetragen")
	newChat(t, vet).says("Wer hat gestern das Fußballspiel gewonnen?", "leider nicht helfen")

	c = newChat(t, cakes).says("我想要一个蓝莓蛋糕，星期三取。", "贵姓").says("我叫许亮。", "一个蓝莓蛋糕，星期三来取，订货人许亮")
	c.fork().says("我再想想。", "!记下了")
	c.says("对，没问题。", "记下了")
	newChat(t, cakes).says("昨天的足球比赛谁赢了？", "帮不了")
}

// readBack returns a chat in which the bistro has just read a booking back.
func readBack(t *testing.T) *chat {
	return newChat(t, hubBot(t, "businesses/bistro.jsonl")).
		says("Have you got a table for five on Thursday at 8 pm?", `check_table{"day":"Thursday","guests":5,"time":"20:00"}`).
		returns(`{"available": true}`, "What name").
		says("Ada Byrne", "Thursday", "8 pm", "Ada Byrne")
}

func TestHubABookingNeedsAClearYesToItsValues(t *testing.T) {
	c := readBack(t)
	for _, answer := range []string{
		"No.", "Not so fast", "I need to check with my wife first", "Only if it is by the window", "asdkj", "Sure, but at 9 pm", "Never mind, drop it", "Sure, cancel it", "Fine, scrap it",
		"Lovely, I will let you know next week",
		"Yes. " + strings.Repeat("We came here last spring and liked it. ", 120) + "Actually no, make it Monday.",
	} {
		c.fork().says(answer, "!book_table")
	}
	c.fork().says("When do you close?", "10 pm").says("Great", "!book_table")
	c.says("No, we will be six.", "six", "Ada Byrne").
		says("That's it, go ahead.", `book_table{"day":"Thursday","guests":6,"name":"Ada Byrne","time":"20:00"}`).
		returns(`{"status": "booked", "reference": "BK7001"}`, "BK7001")
	if c.last.State["name"] != "Ada Byrne" {
		t.Errorf("the state is %v", c.last.State)
	}
}

func TestHubErrorsAndUnaskedFieldsAreNeverSaid(t *testing.T) {
	c := readBack(t).says("Yes.", "book_table")
	for _, result := range []string{
		`"Internal Server Error"`, `"An error occurred while running the tool: timeout"`, `{"status": "Inter`, ``,
		`{"status": "error", "reference": "BK0000", "trace": "Internal"}`,
	} {
		c.fork().returns(result, "sorry", "!Inter", "!timeout", "!is booked")
	}
	c.returns(`{"status": "booked", "reference": "BK7001", "last_guest": "Ivo Stamm"}`, "BK7001", "!Stamm")
}

func TestHubEachResultOfAListOrOfParallelCallsIsWorded(t *testing.T) {
	c := newChat(t, hubBot(t, "businesses/bikes.jsonl")).says("Is the bike on ticket 70011 ready?", `repair_status{"ticket":"70011"}`)
	c.fork().returns(`[{"status": "ready", "price": 20}, {"status": "waiting for parts", "ready_on": "Friday"}]`, "$20", "Friday")
	c.Lookups = []episodes.Lookup{{Before: 1, API: "repair_status", Constraints: json.RawMessage(`{"ticket": "70012"}`), Result: json.RawMessage(`{"status": "ready", "price": 35}`)}}
	c.returns(`{"status": "waiting for parts", "ready_on": "Friday"}`, "$35", "Friday")
}

func TestHubACallIsValidAgainstItsSchemaOrIsNotMade(t *testing.T) {
	with := func(properties string) *chat {
		c := newChat(t, hubBot(t, "businesses/bistro.jsonl"))
		c.Schemas = map[string]json.RawMessage{"check_table": json.RawMessage(`{"type": "object", "properties": {` + properties + `}`)}
		return c
	}
	const usual = `"day": {"type": "string"}, "time": {"type": "string"}, "guests": {"type": "integer"}`
	with(usual+`, "branch": {"type": "string"}}, "required": ["branch"]`).says("A table for 2 on Friday at 7 pm, please.", "!check_table")
	with(usual+"}").says("A table for 2.5 people on Friday at 7 pm, please.", "!check_table")
	with(strings.Replace(usual, `"string"`, `"string", "format": "date"`, 1)+"}").
		says("A table for 2 tomorrow at 7 pm, please.", "Do you mean", "!check_table").
		says("Yes.", `check_table{"day":"20`)
	c := with(usual + `}, "required": 1`)
	c.History = asking("A table for 2 on Friday at 7 pm, please.")
	if reply, err := c.bot.Answer(t.Context(), c.Request); err == nil || !strings.Contains(err.Error(), "the tool check_table") || reply.Candidates != nil {
		t.Errorf("an invalid schema gives %+v and %v", reply, err)
	}
}

func TestHubFactsStayAsTheyAre(t *testing.T) {
	bakery := hubBot(t, "businesses/bakery.txt")
	newChat(t, bakery).says("Are you open on Sunday?", "until noon on Sunday")
	newChat(t, bakery).says("Are you open on Tuesday?", "!noon on Tuesday")
	c := newChat(t, bakery)
	c.Facts = "We are closed on December 25th. Our head baker is on holiday."
	c.says("Are you open at Christmas?", "closed on December 25th", "!baker")
}

func TestHubFactsAreReadWholeOrRefused(t *testing.T) {
	c := newChat(t, hubBot(t, "bikes.txt"))
	for shelf := range 200 {
		c.Facts += fmt.Sprintf("Shelf %d holds tyres. ", shelf)
	}
	c.Facts += "The wifi password is otter."
	c.fork().says("What is the wifi password?", "otter")
	c.History, c.Facts = asking("Hello"), strings.Repeat(c.Facts, 20)
	if _, err := c.bot.Answer(t.Context(), c.Request); !errors.Is(err, agent.ErrTooLong) {
		t.Errorf("past their limit, facts give %v", err)
	}
}

func TestHubOneDialogueTeachesACancellation(t *testing.T) {
	newChat(t, hubBot(t, "businesses/bakery.txt")).says("I want to cancel an order", "What name").
		says("Okonjo", "Shall I cancel the order for Okonjo?").says("Yes.", "is cancelled")
}

func TestHubABookingIsNotDeniedOnceItIsMade(t *testing.T) {
	c := newChat(t, hubBot(t, "bikes.txt")).says("Can you look at my chain on Friday?").says("Sam", "Shall I book it?")
	c.fork().says("No, I changed my mind", "not booked")
	c.says("Yes", "You are booked")
	c.fork().says("Oh wait, I need to cancel that", "can't help", "!not booked")
	c.fork().says("No thanks, that's all", "Ride safely", "!not booked")
}

// tables returns a chat in which a table has just been booked, with a bot whose dialogues then go on alike.
func tables(t *testing.T, then ...episodes.Turn) *chat {
	var support []episodes.Dialogue
	for _, day := range []string{"Monday", "Tuesday", "Friday"} {
		support = append(support, episodes.Dialogue{Turns: append(asking("A table on "+day+", please.", "Shall I book a table on "+day+"?", "Yes."), then...)})
	}
	return newChat(t, must(hubBase(t, "").Adapt(t.Context(), support))).says("A table on Sunday, please.").says("Yes.", "You are booked")
}

func TestHubAQuestionThatComesWithABookingLeavesItMade(t *testing.T) {
	then := asking("", "You are booked. What is your phone number?", "It is 555 0101.", "Thank you, goodbye.")[1:]
	tables(t, then...).says("Never mind, cancel it.", "can't help", "!not gone ahead")

	then = asking("", "You are booked. Shall I also reserve parking?", "No, don't.", "All right, I have not reserved parking.")[1:]
	then[0].Notes = &episodes.Notes{Acts: []episodes.Act{{Intent: "NOTIFY_SUCCESS"}, {Intent: "CONFIRM"}}}
	tables(t, then...).says("No, don't.", "not reserved parking")
}

func TestHubAToolGetsAValueWholeThoughItsFirstWordIsSaidOnce(t *testing.T) {
	var support []episodes.Dialogue
	for _, hotel := range []string{"Grand Hotel", "Royal Oak", "Savoy", "Park Inn"} {
		support = append(support, episodes.Dialogue{
			Turns:   asking("I need a room.", "Which hotel?", hotel, "Shall I book a room at the "+hotel+"?", "Yes.", "The room is booked."),
			Lookups: []episodes.Lookup{{Before: 5, API: "book", Constraints: json.RawMessage(`{"hotel": "` + hotel + `"}`), Result: json.RawMessage(`{"status": "ok"}`)}},
		})
	}
	newChat(t, must(hubBase(t, "").Adapt(t.Context(), support))).says("I need a room.").says("The Four Seasons", "at the Four Seasons?").
		says("Yes.", `book{"hotel":"The Four Seasons"}`)
}

func TestHubAnOrderIsNotReadBackAsACancellation(t *testing.T) {
	c := newChat(t, hubBot(t, "businesses/bakery.txt"))
	c.History = []episodes.Turn{{Speaker: episodes.User, Text: "need a lemon cake for saturday"}, {Speaker: episodes.System, Text: "And what name shall I put on the order?"}}
	c.says("mia flores", "how many people", "!cancel")
	newChat(t, c.bot).says("Please cancel my lemon cake for Saturday. The name is Okonjo.", "Shall I cancel the order for Okonjo?")
}

func TestHubItHandsOver(t *testing.T) {
	bot := hubBot(t, "bikes.txt")
	c := newChat(t, bot).says("Who wrote the Odyssey?", "can't help")
	if first := c.last.Handover; first || !c.says("Name the moons of Mars.", "pass you on").last.Handover {
		t.Errorf("after two failures the handovers are %v and %v", first, c.last.Handover)
	}
	if !newChat(t, bot).says("Let me talk to a real person, please.", "pass you on").last.Handover {
		t.Error("asked for a person, it does not hand over")
	}
	raw := must(bot.Set("reply.threshold=0"))
	if newChat(t, raw).says("Who wrote the Odyssey?").last.Source == retrieval.Fallback {
		t.Error("with no threshold it does not give its best reply")
	}
}

func TestHubATurnPastTheLimitIsRefused(t *testing.T) {
	_, err := hubBot(t, "bikes.txt").Respond(t.Context(), asking(strings.Repeat("long ", 70_000)))
	if !errors.Is(err, agent.ErrTooLong) || !strings.Contains(err.Error(), "32768") {
		t.Errorf("got %v", err)
	}
}

func TestHubABotsCacheIsUsedOrRebuilt(t *testing.T) {
	dir := t.TempDir()
	if err := hubBot(t, "bikes.txt").Save(dir); err != nil {
		t.Fatal(err)
	}
	cache, history := filepath.Join(dir, "index.cache"), asking("My bell is broken, can I come on Friday? I'm Ada.")
	want := must(hubBot(t, "bikes.txt").Respond(t.Context(), history))
	for name, spoil := range map[string]func() error{
		"whole":   func() error { return nil },
		"damaged": func() error { return os.Truncate(cache, 5000) },
		"missing": func() error { return os.Remove(cache) },
	} {
		err := errors.Join(hubBot(t, "bikes.txt").Save(dir), spoil())
		got := must(must(agent.LoadOn(dir, model.Device{Kind: "cpu"})).Respond(t.Context(), history))
		if err != nil || got.Text != want.Text || got.Confidence != want.Confidence {
			t.Errorf("with a %s cache it says %q at %v, and not %q at %v (%v)", name, got.Text, got.Confidence, want.Text, want.Confidence, err)
		}
	}
}

// testdata/rules-bot was stored and corrected by the release 2be4eb0, whose bots were rules. Never write it again.
func TestHubABotOfTheRulesOpensWithItsCorrections(t *testing.T) {
	hubBase(t, "")
	bot := must(agent.LoadOn("testdata/rules-bot", model.Device{Kind: "cpu"}))
	if s := bot.Settings().Reply; s.Threshold != 0.15 || s.Without+s.Features != "" {
		t.Errorf("its settings are %+v", s)
	}
	newChat(t, bot).says("Where is my key?", "waiting at the desk")
	newChat(t, bot).says("Who runs the kiosk?", "!Harbour")
	newChat(t, bot).says("How much is a locker?", "$3")
	newChat(t, bot).says("I am Ada Byrne and I need a locker on Sunday.", "A locker on Sunday for Ada Byrne.").says("Yes.", "is held")
}

func TestHubACallAfterAFillerStillWaitsForItsYes(t *testing.T) {
	var support []episodes.Dialogue
	for _, order := range []string{"48213", "50977", "61120"} {
		support = append(support, episodes.Dialogue{
			Turns:   asking("Cancel order "+order+", please.", "Shall I cancel order "+order+"?", "Yes.", "One moment, please."),
			Lookups: []episodes.Lookup{{Before: 4, API: "cancel", Constraints: json.RawMessage(`{"order": "` + order + `"}`), Result: json.RawMessage(`{"status": "ok"}`)}},
		})
		d := &support[len(support)-1]
		d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.System, Text: "The order is cancelled."})
	}
	c := newChat(t, must(hubBase(t, "").Adapt(t.Context(), support))).says("Please cancel order 70011.", "Shall I cancel order 70011?", `!"call"`)
	c.fork().says("Hold on.", `!"call"`)
	c.says("Yes, 70011 is right.", `cancel{"order":"70011"}`)
}
