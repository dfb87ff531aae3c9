package matcher

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/text"
)

// Schemas is some tasks' schemas as a matcher reads them, with the dialogues that have been read against them.
// Each is encoded once, however many policies learn from it. It is not safe for concurrent use.
type Schemas struct {
	matcher   *Matcher
	graphs    []*graph
	lexicon   lexicon
	alone     map[string]*Turn     // texts that were read with nothing before them
	senses    map[string][]float32 // the encoder's vector of each word alone, which knows that Friday is a day
	dialogues map[string][]*event  // by id
}

// graph is one of the schemas.
type graph struct {
	*schema.Schema
	nodes   map[string]*node // with schema.Custom, and "" for the start
	actions []*node          // with schema.Custom
	title   *Turn            // the words of the task's name
}

// node is an action or a condition.
type node struct {
	*Turn   // its text, with its blanks' names in their places
	label   string
	topic   *Turn    // the words of its label, without its domain's
	wording []string // the words of its text, without its blanks
	blank   bool     // its text has one
	place   int      // in schema.Places
}

// event is a turn or a look-up that has been read.
type event struct {
	schema.Event
	*Turn                         // what was said, or a result's message, which may be empty
	action  string                // that it is labelled with
	answers map[*node]answerSigns // of a user's turn, as far as they have been needed
}

// ReadSchemas returns schemas, given by their tasks, as the matcher reads them.
func (m *Matcher) ReadSchemas(ctx context.Context, all map[string]*schema.Schema) (*Schemas, error) {
	s := &Schemas{matcher: m, alone: map[string]*Turn{}, senses: map[string][]float32{}, dialogues: map[string][]*event{}}
	tasks, replies := slices.Sorted(maps.Keys(all)), make([][]*Turn, len(all))
	for i, task := range tasks {
		for _, reply := range all[task].Texts {
			replies[i] = append(replies[i], m.systemTurn(schema.Blank.ReplaceAllString(reply, "")))
		}
	}
	s.lexicon = lexiconOf(replies...) // so that the tagger takes none of the system's common words for a value
	for _, task := range tasks {
		g, err := s.readGraph(ctx, all[task])
		if err != nil {
			return nil, err
		}
		s.graphs = append(s.graphs, g)
	}
	return s, nil
}

func (m *Matcher) systemTurn(said string) *Turn {
	t := &Turn{Role: System, Text: said}
	m.spell(t)
	return t
}

func (s *Schemas) readGraph(ctx context.Context, task *schema.Schema) (g *graph, err error) {
	g = &graph{Schema: task, nodes: map[string]*node{}}
	for _, label := range slices.Concat([]string{"", schema.Custom}, task.Actions, task.Conditions) {
		reply, place := task.Texts[label], strings.TrimRight(task.Place(label), " 0123456789")
		n := &node{label: label, blank: schema.Blank.MatchString(reply), wording: text.Folded(schema.Blank.ReplaceAllString(reply, " ")), place: slices.Index(schema.Places, place)}
		if n.Turn, err = s.readAlone(ctx, strings.ReplaceAll(schema.Blank.ReplaceAllString(reply, "$1"), "_", " ")); err != nil {
			return nil, err
		} else if n.topic, err = s.readAlone(ctx, spaced(strings.TrimPrefix(strings.TrimPrefix(label, schema.DomainOf(task.Task)+"_"), "ask_"))); err != nil {
			return nil, err
		}
		if g.nodes[label] = n; label == schema.Custom || task.Has(label) {
			g.actions = append(g.actions, n)
		}
	}
	g.title, err = s.readAlone(ctx, spaced(task.Task))
	return g, err
}

// readAlone reads a text as what the system says after a look-up, which is where the matcher has learned to hear a failure.
func (s *Schemas) readAlone(ctx context.Context, said string) (_ *Turn, err error) {
	if s.alone[said] == nil {
		m := s.matcher
		turns := []*Turn{new(Turn), m.fieldsTurn(Call, "query", 0, nil), m.fieldsTurn(Result, "query", 0, nil), m.systemTurn(said)}
		if err = s.readTurns(ctx, turns); err == nil {
			s.alone[said] = turns[len(turns)-1]
		}
	}
	return s.alone[said], err
}

// readTurns reads each turn with no sight of a later one, and keeps only what a policy needs of it.
func (s *Schemas) readTurns(ctx context.Context, turns []*Turn) error {
	var unknown []string
	for _, t := range turns {
		for _, w := range t.words {
			if s.senses[w.folded] == nil && !slices.Contains(unknown, w.folded) {
				unknown = append(unknown, w.folded)
			}
		}
	}
	senses, err := s.matcher.encoder.Embed(ctx, unknown)
	if err == nil {
		err = s.matcher.encodeAndRead(readingsOf(turns), s.lexicon)
	}
	for i, sense := range senses {
		s.senses[unknown[i]] = sense
	}
	for _, t := range turns {
		t.states, s.lexicon.meanings[t.Text] = nil, t.meanings
		for i, w := range t.words {
			t.words[i].sense = s.senses[w.folded]
		}
	}
	return err
}

// read returns a dialogue's events.
func (s *Schemas) read(ctx context.Context, d episodes.Dialogue) (events []*event, _ error) {
	if s.dialogues[d.ID] != nil || ctx.Err() != nil {
		return s.dialogues[d.ID], ctx.Err()
	}
	turns, err := s.matcher.turnsOf(Unlabelled(episodes.Dialogue{Turns: d.Turns}))
	if err == nil {
		err = s.readTurns(ctx, turns)
	}
	if err != nil {
		return nil, fmt.Errorf("dialogue %.80q: %w", d.ID, err)
	}
	turns = turns[len(turns)-len(d.Turns):] // without the matcher's empty opening
	for _, happened := range schema.Events(d) {
		e := &event{Event: happened, action: happened.Action(), answers: map[*node]answerSigns{}}
		if events = append(events, e); e.Lookup == nil {
			e.Turn, turns = turns[0], turns[1:]
		} else if e.Turn, err = s.readAlone(ctx, messageOf(*e.Lookup)); err != nil {
			return nil, fmt.Errorf("dialogue %.80q: %w", d.ID, err)
		}
	}
	s.dialogues[d.ID] = events
	return events, nil
}

func messageOf(l episodes.Lookup) (message string) {
	for _, f := range schema.Fields(l) {
		if f.IsMessage() {
			message = f.Value
		}
	}
	return message
}
