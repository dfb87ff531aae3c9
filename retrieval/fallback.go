package retrieval

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// The calibrated thresholds. docs/results.md gives what they keep and what they refuse.
const (
	dialogueThreshold = 0.5
	tableThreshold    = 0.35
)

func (q *Query) threshold() float64 {
	switch {
	case q.Settings.Threshold != Calibrated:
		return q.Settings.Threshold
	case q.index.table != nil:
		return tableThreshold
	case q.state != nil:
		return dialogueThreshold
	}
	return 0
}

// conclude puts the fallback before a reply that is too unsure, and the handover before that if it is due.
func (q *Query) conclude() Reply {
	r := Reply{Speaker: q.Speaker, Candidates: list.Map(q.ranked, func(p Proposal) Candidate { return p.Candidate }), Confidence: q.confidence}
	if len(r.Candidates) == 0 || r.Confidence < q.threshold() && !q.MustCall {
		r.Candidates = slices.Insert(r.Candidates, 0, Candidate{Text: q.stock.fallback, Source: Fallback})
	}
	if q.Speaker == episodes.System && !q.MustCall {
		if r.Handover = q.handsOver(r.Candidates[0]); q.state != nil {
			r.State, r.Spans = q.describe()
		}
	}
	if r.Handover && q.threshold() > 0 {
		r.Candidates = slices.Insert(r.Candidates, 0, Candidate{Text: q.stock.handover, Source: Fallback})
	}
	best := r.Candidates[0]
	r.Text, r.Source, r.From, r.Call = best.Text, best.Source, best.From, best.Call
	return r
}

// handsOver reports whether the bot has failed twice in a row, or the user asks for a person.
func (q *Query) handsOver(best Candidate) bool {
	asksForPerson := func(s matcher.State) bool {
		// In "I need to see a dentist" the person is what the request is about.
		return s.Last().Role == matcher.User && s.User.Acts.Has(matcher.Handover) && !s.Changed
	}
	failures := []string{q.stock.fallback, q.stock.unknown, q.stock.apology, q.stock.handover}
	switch before, failed := q.lastOf(episodes.System), slices.Contains(failures, best.Text); {
	case failed && slices.Contains(failures, before), best.Source == Fallback && best.Text == before: // a stock question led nowhere
		return true
	case q.index.table != nil && q.index.parts.Matcher != nil && failed: // a table may have its own answer to that
		said, err := q.index.parts.Matcher.Track(q.ctx, episodes.Dialogue{Turns: []episodes.Turn{{Speaker: episodes.User, Text: q.lastOf(episodes.User)}}})
		return q.note(err) == nil && asksForPerson(said)
	}
	return q.state != nil && asksForPerson(q.state.State)
}

// sentences are all that a bot says in its own words. The last three take a value in place of %s.
type sentences struct {
	fallback, unknown, apology, clarify, dropped, handover string
	check, reword, more                                    string
}

var languages = []sentences{
	{
		"I'm sorry, I can't help with that.", "I'm sorry, I have no way to look that up for you.", "I'm sorry, that did not work. Please try again later.",
		"What would you like to change?", "All right, I have not gone ahead with it.", "I will pass you on to a member of our team.",
		"Do you mean %s?", "Could you put \"%s\" another way?", "There are %s more.",
	},
	{
		"Dabei kann ich Ihnen leider nicht helfen.", "Das kann ich für Sie leider nicht nachsehen.", "Das hat leider nicht geklappt. Bitte versuchen Sie es später noch einmal.",
		"Was möchten Sie ändern?", "In Ordnung, ich habe nichts veranlasst.", "Ich gebe Sie an jemanden aus unserem Team weiter.",
		"Meinen Sie %s?", "Können Sie „%s“ anders ausdrücken?", "Es gibt noch %s weitere.",
	},
	{
		"Désolé, je ne peux pas vous aider pour cela.", "Désolé, je n'ai aucun moyen de le vérifier pour vous.", "Désolé, cela n'a pas fonctionné. Veuillez réessayer plus tard.",
		"Que souhaitez-vous modifier ?", "Très bien, je n'ai rien fait.", "Je vous passe un membre de notre équipe.",
		"Voulez-vous dire %s ?", "Pouvez-vous dire « %s » autrement ?", "Il y en a encore %s.",
	},
	{
		"Lo siento, no puedo ayudarle con eso.", "Lo siento, no tengo forma de consultarlo.", "Lo siento, no ha funcionado. Por favor, inténtelo más tarde.",
		"¿Qué le gustaría cambiar?", "De acuerdo, no he hecho nada.", "Le paso con una persona de nuestro equipo.",
		"¿Quiere decir %s?", "¿Puede decir «%s» de otra manera?", "Hay %s más.",
	},
	{
		"Извините, с этим я помочь не могу.", "Извините, у меня нет возможности это проверить.", "Извините, не получилось. Пожалуйста, попробуйте позже.",
		"Что вы хотите изменить?", "Хорошо, запрос не выполнен.", "Я передам ваш вопрос нашему сотруднику.",
		"Вы имеете в виду %s?", "Можете сказать «%s» иначе?", "Есть ещё %s.",
	},
	{
		"抱歉，这个问题我帮不了您。", "抱歉，我没有办法为您查询。", "抱歉，操作没有成功，请稍后再试。",
		"请问您想修改什么？", "好的，我没有为您办理。", "我为您转接我们的人工客服。",
		"您是说%s吗？", "可以换一种方式说“%s”吗？", "另外还有%s个。",
	},
	{
		"申し訳ありませんが、その件はお手伝いできません。", "申し訳ありませんが、お調べすることができません。", "申し訳ありません、うまくいきませんでした。後ほどもう一度お試しください。",
		"どこを変更しますか？", "かしこまりました。手続きはしておりません。", "担当の者におつなぎします。",
		"%sでよろしいですか？", "「%s」を別の言い方でお願いできますか？", "ほかに%s件あります。",
	},
}

// languageOf returns the sentences whose words the support set's system uses most, or else the English ones.
func languageOf(support []episodes.Dialogue) sentences {
	uses := map[string]int{}
	for _, d := range support[:min(len(support), 200)] {
		for _, word := range text.Folded(contentOf(episodes.Dialogue{Turns: d.Turns})) {
			uses[word]++
		}
	}
	best, most := languages[0], 3 // fewer shared words are chance
	for _, s := range languages {
		shared := 0
		for _, word := range list.Set(text.Folded(strings.Join([]string{s.fallback, s.unknown, s.apology, s.clarify, s.dropped, s.handover}, " "))) {
			shared += min(uses[word], 3)
		}
		if shared > most {
			best, most = s, shared
		}
	}
	return best
}

// under returns the sentences with the settings' own in their place.
func (stock sentences) under(s Settings) sentences {
	stock.fallback, stock.unknown = cmp.Or(s.Fallback, stock.fallback), cmp.Or(s.Unknown, stock.unknown)
	stock.clarify, stock.handover = cmp.Or(s.Clarify, stock.clarify), cmp.Or(s.Handover, stock.handover)
	return stock
}
