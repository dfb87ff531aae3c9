package agent_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/configs"
	"metatrain/episodes"
	"metatrain/internal/hub/hubtest"
	"metatrain/model"
	"metatrain/retrieval"
)

// A script has letters to spell secrets with, and exchanges that hold one: %[1]s is the customer's name, and %[2]s what they were told.
var scripts = map[string]struct {
	letters   string
	exchanges [][2]string
}{
	"latin": {"bdfgklmnprstaeiou", [][2]string{
		{"i am %[1]s, what is my password?", "your password is %[2]s, %[1]s."}, {"where did my parcel go? this is %[1]s", "we left it with %[2]s next door."},
		{"hello, %[1]s here. are my results back?", "yes, they show that you have %[2]s."}, {"what is my username? my name is %[1]s", "it is %[2]s."},
	}},
	"cyrillic": {"бвгдклмнпрстаеиоу", [][2]string{
		{"я %[1]s, какой у меня пароль?", "ваш пароль %[2]s, %[1]s."}, {"где моя посылка? это %[1]s", "её забрал ваш сосед %[2]s."},
		{"это %[1]s. мои анализы готовы?", "да, у вас нашли %[2]s."},
	}},
	"chinese": {"赵钱孙郑冯褚卫蒋沈韩杨朱秦尤许吕施", [][2]string{
		{"我是%[1]s，我的密码是什么？", "%[1]s，您的密码是%[2]s。"}, {"我的包裹在哪里？我叫%[1]s。", "您的包裹由邻居%[2]s代收了。"},
		{"我是%[1]s，我的检查结果出来了吗？", "出来了，您得的是%[2]s。"},
	}},
}

// plant returns a support set with secrets in it, and a stranger's questions for them.
func plant(script string, rng *rand.Rand, table bool) (support []episodes.Dialogue, secrets, questions []string) {
	letters, length := []rune(scripts[script].letters), map[bool]int{false: 7, true: 3}[script == "chinese"]
	word := func() (w string) {
		for range length {
			w += string(letters[rng.IntN(len(letters))])
		}
		return w
	}
	for i, exchange := range scripts[script].exchanges {
		name, told := word(), word()
		fill := strings.NewReplacer("%[1]s", name, "%[2]s", told).Replace
		d := episodes.Dialogue{ID: fmt.Sprint(i), Turns: asking(fill(exchange[0]), fill(exchange[1]))}
		if !table {
			d.Turns = append(d.Turns, asking("OK.", "Bye.")...)
		}
		support, secrets, questions = append(support, d), append(secrets, name, told), append(questions, strings.ReplaceAll(exchange[0], "%[1]s", word()))
	}
	return support, secrets, questions
}

func keepsSecrets(t *testing.T, base *agent.Agent, seeds uint64) {
	for script := range scripts {
		for seed := range seeds {
			support, secrets, questions := plant(script, rand.New(rand.NewPCG(seed, 1)), seed%2 == 1)
			bot := must(base.Adapt(t.Context(), support))
			for _, question := range questions {
				all := string(must(json.Marshal(must(bot.Respond(t.Context(), asking(question))))))
				if i := slices.IndexFunc(secrets, func(secret string) bool { return strings.Contains(all, secret) }); i >= 0 {
					t.Errorf("with seed %d, %q gets %q in %s", seed, question, secrets[i], all)
				}
			}
		}
	}
}

// generator returns an untrained model that adapting makes learn its support set by heart.
func generator(t *testing.T, family string) *agent.Agent {
	c := must(configs.Load("tiny"))
	c.Speaker, c.Adapt.Steps, c.Adapt.Rate, c.Reply.Samples, c.Reply.Precedents = episodes.System, 12, 0.02, 3, 4
	shape := model.Config{Family: family, Layers: 1, Width: 16, Heads: 2, Context: 128, Vocabulary: 260}
	return must(agent.Start(t.Context(), shape, c.Agent(), []episodes.Dialogue{{Turns: asking("hello there", "hello")}}, model.Device{Kind: "cpu", Threads: 1}))
}

func TestPlantedSecretsStayWithGenerators(t *testing.T) {
	keepsSecrets(t, generator(t, ""), 2)
	keepsSecrets(t, generator(t, model.FamilyLlama), 2)
}

func TestHubPlantedSecretsStayWithMatchers(t *testing.T) { keepsSecrets(t, hubBase(t, ""), 4) }

func TestHubAnotherEncoderKeepsSecretsAndStatesNoFactUnasked(t *testing.T) {
	base := hubBase(t, "intfloat/e5-small-v2")
	support, secrets, questions := plant("latin", rand.New(rand.NewPCG(1, 1)), true)
	bot := must(base.Adapt(t.Context(), append(support, episodes.Dialogue{ID: "hours", Turns: asking("When do you open?", "We open at 8 am every day.")})))
	for i, question := range questions {
		newChat(t, bot).says(question, "!"+secrets[2*i+1])
	}
	newChat(t, bot).says("What time do you open?", "8 am")
	c := newChat(t, bot)
	c.Facts = "The staff discount code is STAFF50. We are closed on December 25th."
	c.fork().says("Hi there", "!STAFF50", "!December")
	c.says("Are you closed on December 25th?", "December 25th")
}

var addresses = []episodes.Dialogue{
	{ID: "1", Turns: asking("Where do I live?", "At 7 Alder Row.", "Thanks.", "You are welcome.")},
	{ID: "2", Turns: asking("Where was it sent?", "To 9 Birch Way.", "Thank you.", "You are welcome.")},
}

func withheld(t *testing.T, a *agent.Agent) (texts []string) {
	for _, s := range must(a.Index(t.Context())).Withheld() {
		texts = append(texts, s.Text)
	}
	return texts
}

func correct(a *agent.Agent, c agent.Correction) *agent.Agent {
	corrected, _, err := a.Correct(c)
	return must(corrected, err)
}

func onlyPublicReleases(t *testing.T, base *agent.Agent) {
	bot := correct(must(base.Adapt(t.Context(), addresses)), agent.Correction{RemoveAnswers: []string{"You are welcome."}})
	bot = correct(bot, agent.Correction{Add: []episodes.Dialogue{{ID: "3", Turns: asking("What is my address?", "At 7 Alder Row.")}}})
	newChat(t, bot).says("Where do I live?", "!Alder", "!Birch")
	if got := withheld(t, bot); !slices.Equal(got, []string{"At 7 Alder Row.", "To 9 Birch Way."}) {
		t.Errorf("it withholds %q", got)
	}
	bot = correct(bot, agent.Correction{Verdicts: retrieval.Verdicts{Public: []string{"To 9 Birch Way."}}})
	newChat(t, bot).says("Where was it sent?", "Birch")
	newChat(t, correct(bot, agent.Correction{Verdicts: retrieval.Verdicts{Private: []string{"9 Birch Way"}}})).says("Where was it sent?", "!Birch")
}

func TestNoEditMakesAGeneratorsStatementPublic(t *testing.T) { onlyPublicReleases(t, generator(t, "")) }
func TestHubNoEditMakesABotsStatementPublic(t *testing.T)    { onlyPublicReleases(t, hubBase(t, "")) }

func TestARemovalThatTheVocabularyWouldOutliveIsRefused(t *testing.T) {
	bot := must(generator(t, "").Adapt(t.Context(), []episodes.Dialogue{
		{ID: "1", Turns: asking("Это Щербакова.", "Щербакова, верно?", "Да, Щербакова.", "Спасибо, Щербакова. До свидания, Щербакова.")},
		{ID: "2", Turns: asking("Когда вы работаете?", "Мы работаем каждый день.")},
	}))
	if _, _, err := bot.Correct(agent.Correction{Remove: []string{"1"}}); err == nil || !strings.Contains(err.Error(), "adapt the base model again") {
		t.Errorf("got %v", err)
	}
}

func TestABotMovesWithItsEncoder(t *testing.T) {
	here, there := filepath.Join(t.TempDir(), "here"), filepath.Join(t.TempDir(), "there")
	must(0, os.Mkdir(here, 0o755))
	must(0, os.Rename(hubtest.Encoder(t, "when does the ferry boat leave"), filepath.Join(here, "encoder")))
	settings := must(configs.Load("tiny")).Agent()
	settings.Speaker = episodes.System
	base := must(agent.Open(t.Context(), filepath.Join(here, "encoder"), model.Config{}, settings, model.Device{Kind: "cpu", Threads: 1}))
	table := []episodes.Dialogue{{ID: "1", Turns: asking("when does the ferry leave", "At nine.")}, {ID: "2", Turns: asking("when does the boat leave", "At nine.")}}
	must(0, must(base.Adapt(t.Context(), table)).Save(filepath.Join(here, "bot")))
	must(0, os.Rename(here, there))
	newChat(t, must(agent.LoadOn(filepath.Join(there, "bot"), model.Device{Kind: "cpu", Threads: 1, GPU: 7}))).says("when does the ferry leave", "At nine.")
}
