package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/retrieval"
)

// Correction changes what an adapted agent knows, and fine-tunes no language model. Its parts apply in their order
// here. Texts match whatever their case and marks.
type Correction struct {
	Remove  []string            // dialogues, by id
	Replace []episodes.Dialogue // those of the same ids
	Add     []episodes.Dialogue // one whose id is taken gets another
	// RemoveAnswers drops each exchange whose answer or question is one of these.
	RemoveAnswers []string
	Answers       []Answer
	// Verdicts release or withhold a statement or a value that [Agent.Index] lists.
	retrieval.Verdicts
}

// Answer is what to say to a question, or in place of an old answer wherever that was given, or both.
type Answer struct{ Text, Question, InsteadOf string }

// corrections are saved with the support set.
type corrections struct {
	retrieval.Verdicts
	Untuned []string `json:"untuned,omitempty"` // the dialogues that came after the weights were tuned, by id
}

// Correct returns an agent with the corrected support set. It also returns the ids of the dialogues
// that have been removed or changed but that the weights were tuned on, and so may still recall.
func (a *Agent) Correct(c Correction) (_ *Agent, tunedOn []string, err error) {
	if len(c.Remove)+len(c.Replace)+len(c.Add)+len(c.RemoveAnswers)+len(c.Answers)+len(c.Public)+len(c.Private) == 0 {
		return nil, nil, errors.New("the correction is empty")
	}
	old, tuned := a.support, a.model != nil && a.settings.Adapt.Steps > 0
	s := &support{dialogues: slices.Clone(old.dialogues), corrections: old.corrections}
	s.Untuned = slices.Clone(s.Untuned)
	index, err := a.Index(context.Background())
	if err != nil {
		return nil, nil, err
	}
	s.Verdicts = index.Keeping(tuned && len(c.Remove)+len(c.Replace)+len(c.RemoveAnswers)+len(c.Answers) > 0) // no edit may make a statement public
	old.mu.Lock()
	s.reading = old.reading
	old.mu.Unlock()
	for _, answer := range c.Answers {
		c.Public = append(slices.Clip(c.Public), answer.Text) // the owner has written it
	}
	err = errors.Join(
		each(c.Remove, s.remove), each(c.Replace, s.replace), s.add(c.Add...),
		each(c.RemoveAnswers, s.removeAnswer), each(c.Answers, s.answer), s.judge(c.Verdicts),
	)
	if err != nil {
		return nil, nil, err
	} else if len(s.dialogues) == 0 {
		return nil, nil, errors.New("the correction would leave no dialogue")
	}
	kept := map[string]bool{}
	for _, d := range s.dialogues {
		kept[hashOf(d)] = true
	}
	for _, d := range old.dialogues {
		if !kept[hashOf(d)] && (tuned && !slices.Contains(old.Untuned, d.ID) || a.Saw(d)) {
			tunedOn = append(tunedOn, d.ID)
		}
	}
	if err := a.checkVocabulary(s.dialogues); err != nil {
		return nil, nil, err
	}
	corrected := *a
	if corrected.support, corrected.origin = s, a.origin.with(s.dialogues); len(tunedOn) > 0 {
		corrected.origin = corrected.origin.retiring(old.dialogues, s.dialogues)
	}
	a, err = corrected.keepingWithheld(context.Background())
	return a, tunedOn, err
}

// KeepingMarks returns the agent with the owner's marks from the bot in a folder that it is to replace.
func (a *Agent) KeepingMarks(dir string) (*Agent, error) {
	file, err := os.ReadFile(filepath.Join(dir, correctedFile)) // even if the rest is damaged
	if errors.Is(err, fs.ErrNotExist) {
		return a, nil
	} else if err != nil {
		return nil, err
	}
	var made corrections
	if err := json.Unmarshal(file, &made); err != nil {
		return nil, fmt.Errorf("%s holds the owner's marks, and cannot be read: mend it or remove it (%w)", filepath.Join(dir, correctedFile), err)
	}
	marked, own := *a, a.support.Verdicts
	marked.support = &support{dialogues: a.Support(), cachePath: a.support.cachePath}
	marked.support.Verdicts = retrieval.Verdicts{Public: union(own.Public, made.Public), Private: union(own.Private, made.Private), Kept: union(own.Kept, made.Kept)}
	return marked.built(context.Background())
}

func each[T any](all []T, apply func(T) error) error {
	for _, one := range all {
		if err := apply(one); err != nil {
			return err
		}
	}
	return nil
}

func (s *support) remove(id string) error {
	before := len(s.dialogues)
	if s.dialogues = slices.DeleteFunc(s.dialogues, func(d episodes.Dialogue) bool { return d.ID == id }); len(s.dialogues) == before {
		return fmt.Errorf("the support set has no dialogue %q", id)
	}
	s.Untuned = slices.DeleteFunc(s.Untuned, func(other string) bool { return other == id })
	return nil
}

func (s *support) replace(d episodes.Dialogue) error {
	if err := s.remove(d.ID); err != nil {
		return err
	}
	return s.add(d)
}

// hold appends copies of dialogues.
func (s *support) hold(dialogues ...episodes.Dialogue) error {
	for _, d := range dialogues {
		if err := checkTurns(d.Turns...); err != nil {
			return fmt.Errorf("dialogue %q: %w", d.ID, err)
		}
		d.Turns = slices.Clone(d.Turns)
		s.dialogues = append(s.dialogues, d)
	}
	makeIDsUnique(s.dialogues)
	return nil
}

func (s *support) add(dialogues ...episodes.Dialogue) error {
	before := len(s.dialogues)
	err := s.hold(dialogues...)
	for i, d := range s.dialogues[before:] {
		if s.Untuned = append(s.Untuned, d.ID); !slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return strings.TrimSpace(t.Text) != "" }) {
			return fmt.Errorf("dialogue %q is empty", dialogues[i].ID)
		}
	}
	return err
}

// makeIDsUnique numbers each dialogue whose id an earlier one has. A reply cites its dialogue, and the guards go by that.
func makeIDsUnique(dialogues []episodes.Dialogue) {
	uses := map[string]int{}
	for i, d := range dialogues {
		for n := uses[d.ID] + 1; uses[dialogues[i].ID] > 0; n++ {
			dialogues[i].ID, uses[d.ID] = fmt.Sprintf("%s-%d", d.ID, n), n
		}
		uses[dialogues[i].ID] = max(uses[dialogues[i].ID], 1)
	}
}

// exchanges calls change for each answer that matches, with a copy of its dialogue, and returns how many did.
func (s *support) exchanges(matches func(question, answer string) bool, change func(d *episodes.Dialogue, answer int)) (found int) {
	for i := range s.dialogues {
		d := &s.dialogues[i]
		for j := len(d.Turns) - 1; j >= 0; j-- {
			var question string
			if j >= len(d.Turns) || d.Turns[j].Speaker != episodes.System {
				continue
			} else if j > 0 && d.Turns[j-1].Speaker == episodes.User {
				question = d.Turns[j-1].Text
			}
			if matches(question, d.Turns[j].Text) {
				d.Turns, d.Lookups = slices.Clone(d.Turns), slices.Clone(d.Lookups)
				change(d, j)
				found++
			}
		}
	}
	s.dialogues = slices.DeleteFunc(s.dialogues, func(d episodes.Dialogue) bool { return len(d.Turns) == 0 })
	return found
}

// cut removes an answer with its question and its look-ups.
func cut(d *episodes.Dialogue, answer int) {
	first := answer
	if answer > 0 && d.Turns[answer-1].Speaker == episodes.User {
		first--
	}
	d.Turns = slices.Delete(d.Turns, first, answer+1)
	d.Lookups = slices.DeleteFunc(d.Lookups, func(l episodes.Lookup) bool { return l.Before == answer })
	for i, l := range d.Lookups {
		if l.Before > answer {
			d.Lookups[i].Before -= answer + 1 - first
		}
	}
}

func (s *support) removeAnswer(words string) error {
	matches := func(question, answer string) bool { return same(words, question) || same(words, answer) }
	if s.exchanges(matches, cut) == 0 {
		return fmt.Errorf("the support set has no answer or question %q", words)
	}
	return nil
}

func (s *support) answer(a Answer) error {
	if strings.TrimSpace(a.Text) == "" || strings.TrimSpace(a.Question+a.InsteadOf) == "" {
		return errors.New("an answer needs its text, and a question or the answer that it replaces")
	}
	reword := func(d *episodes.Dialogue, answer int) {
		d.Turns[answer] = episodes.Turn{Speaker: episodes.System, Text: a.Text}
	}
	if a.InsteadOf != "" && s.exchanges(func(_, answer string) bool { return same(answer, a.InsteadOf) }, reword) == 0 {
		return fmt.Errorf("the support set has no answer %q", a.InsteadOf)
	}
	if strings.TrimSpace(a.Question) == "" {
		return nil
	}
	alone := false
	s.exchanges(func(question, _ string) bool { return same(question, a.Question) }, func(d *episodes.Dialogue, answer int) {
		alone = alone || len(d.Turns) == 2
		d.Lookups = slices.DeleteFunc(d.Lookups, func(l episodes.Lookup) bool { return l.Before == answer })
		reword(d, answer)
	})
	if alone {
		return nil
	}
	return s.add(episodes.Dialogue{ID: "answer", Turns: []episodes.Turn{{Speaker: episodes.User, Text: a.Question}, {Speaker: episodes.System, Text: a.Text}}})
}

// judge records verdicts in place of earlier ones, and forgets those on values that have gone.
func (s *support) judge(v retrieval.Verdicts) error {
	held := func(value string) bool {
		return slices.ContainsFunc(s.dialogues, func(d episodes.Dialogue) bool {
			return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return text.Holds(t.Text, value) || t.Text == value }) ||
				slices.ContainsFunc(d.Lookups, func(l episodes.Lookup) bool { return text.Holds(string(l.Constraints), value) })
		})
	}
	named := slices.Concat(v.Public, v.Private)
	for _, value := range named {
		if !held(value) {
			return fmt.Errorf("no support dialogue says %q", value)
		}
	}
	stale := func(value string) bool {
		return !held(value) || slices.ContainsFunc(named, func(other string) bool { return same(value, other) })
	}
	s.Public = append(slices.DeleteFunc(slices.Clone(s.Public), stale), v.Public...)
	s.Private = append(slices.DeleteFunc(slices.Clone(s.Private), stale), v.Private...)
	return nil
}

func same(a, b string) bool { return text.Key(a) != "" && text.Key(a) == text.Key(b) }

// checkVocabulary refuses an edit that would leave a removed customer's words in the model's vocabulary.
func (a *Agent) checkVocabulary(kept []episodes.Dialogue) error {
	if a.model == nil {
		return nil
	}
	says := func(dialogues []episodes.Dialogue, token string) bool {
		return slices.ContainsFunc(dialogues, func(d episodes.Dialogue) bool {
			return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return strings.Contains(t.Text, token) })
		})
	}
	const telling = 6 // bytes: three Cyrillic letters, or two Chinese characters
	for _, token := range a.model.GrownFrom(a.Support()) {
		if token = strings.TrimSpace(token); len(token) >= telling && says(a.Support(), token) && !says(kept, token) {
			return fmt.Errorf("the vocabulary has learned %q from the text that would go, and cannot unlearn it: edit your file, and adapt the base model again with --overwrite", token)
		}
	}
	return nil
}
