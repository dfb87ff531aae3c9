package corpus

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"metatrain/episodes"
)

//go:embed demo.yaml
var demoTemplates []byte

const demoDialoguesPerTask = 60

// demoScript mirrors demo.yaml, which explains the fields.
type demoScript struct {
	Greet, Open, Change, Thank, Close string
	Domains                           []demoDomain
}

type demoDomain struct {
	Name, Topic, Question, Reply, Thanks string
	Things                               []string
	Tasks                                []demoTask
}

type demoTask struct {
	Name, Request, Ask, Answer, Offer string
	Details                           []string
}

// Demo returns a small corpus that is generated from templates, the same on every call. Nobody
// said these dialogues: they exercise the pipeline, and scores on them say nothing of real ones.
// The domain bike_repair is for validation and plant_care for testing.
func Demo() []episodes.Dialogue {
	var script demoScript
	if err := yaml.Unmarshal(demoTemplates, &script); err != nil {
		panic("corpus: the embedded demo.yaml is malformed: " + err.Error())
	}
	random := rand.New(rand.NewPCG(1, 1)) // fixed, because the corpus is a constant
	var dialogues []episodes.Dialogue
	for _, domain := range script.Domains {
		for _, task := range domain.Tasks {
			for i := range demoDialoguesPerTask {
				id, turns := fmt.Sprintf("demo-%s-%02d", task.Name, i), script.play(domain, task, random)
				dialogues = append(dialogues, episodes.Dialogue{ID: id, Domain: domain.Name, Task: task.Name, Turns: turns, Corpus: "demo"})
			}
		}
	}
	return dialogues
}

// play writes one dialogue of 7, 9 or 11 turns.
func (s demoScript) play(domain demoDomain, task demoTask, random *rand.Rand) []episodes.Turn {
	thing, detail := domain.Things[random.IntN(len(domain.Things))], random.IntN(len(task.Details))
	var turns []episodes.Turn
	speaker := episodes.System
	say := func(templates ...string) {
		slots := strings.NewReplacer("{topic}", domain.Topic, "{thing}", thing, "{detail}", task.Details[detail])
		for _, template := range templates {
			turns = append(turns, episodes.Turn{Speaker: speaker, Text: slots.Replace(demoPhrase(template, random))})
			speaker = speaker.Other()
		}
	}
	say(s.Greet, s.Open+task.Request, task.Ask, task.Answer, task.Offer)
	if random.IntN(3) == 0 {
		detail = (detail + 1 + random.IntN(len(task.Details)-1)) % len(task.Details) // any other
		say(s.Change, task.Offer)
	}
	if random.IntN(3) != 0 {
		say(domain.Question, domain.Reply)
	}
	say(s.Thank+" "+domain.Thanks, s.Close)
	return turns
}

var demoChoice = regexp.MustCompile(`\([^()]*\)`)

// demoPhrase settles each "(this|that)" of a template, the innermost first.
func demoPhrase(template string, random *rand.Rand) string {
	for demoChoice.MatchString(template) {
		template = demoChoice.ReplaceAllStringFunc(template, func(choice string) string {
			options := strings.Split(choice[1:len(choice)-1], "|")
			return options[random.IntN(len(options))]
		})
	}
	return template
}
