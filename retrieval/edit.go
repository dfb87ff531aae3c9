package retrieval

import (
	"cmp"
	"context"
	"slices"

	"metatrain/episodes"
	"metatrain/retrieval/internal/slots"
)

// basis is the support step that a proposal rests on.
type basis struct {
	*slots.Step
	wording *slots.Turn // the template that was filled, which may be another step's; nil for a call
	lack    slots.Lack
}

// shortlist is how many steps are edited and ranked.
const shortlist = 96

// lastShare is that of the last turn in the likeness by which they are picked.
const lastShare = 0.55

// edits proposes what the system did where the support set's dialogues stood most like this one,
// with this dialogue's values.
func (q *Query) edits() (proposals []Proposal, err error) {
	if err := q.settleDoubts(); err != nil {
		return nil, err
	}
	d, steps := q.dialogue, q.service.Steps
	q.space.Add(slices.Concat([]string{d.Said, d.Last, d.Bare, d.Previous, d.Goal}, d.Topics[:min(len(d.Topics), mostTopics)], recentOwn(d))...)
	order, likeness := make([]int, len(steps)), make([]float64, len(steps))
	for i, step := range steps {
		last := max(q.Likeness(d.Last, step.State.Last), q.Likeness(d.Said, step.State.Said))
		order[i], likeness[i] = i, max(last-0.2, lastShare*last+(1-lastShare)*q.Likeness(d.Previous, step.State.Previous))
		if (step.State.Result != nil) == (d.Result != nil) && (step.Call != nil || !q.MustCall) {
			likeness[i] += 2
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(likeness[j], likeness[i]) })
	order = order[:min(shortlist, len(order))]
	var readBacks []Proposal
	for _, i := range order {
		p := q.edit(&steps[i])
		if proposals = append(proposals, p); p.basis.wording != nil && p.basis.wording.Act == slots.ReadBack && p.basis.lack == slots.Nothing && p.basis.State.Result == nil {
			readBacks = append(readBacks, p)
		}
	}
	for i, p := range proposals {
		switch b := p.basis; {
		case q.Settings.OnlySupport || !q.Settings.on("edits"):
		case b.lack == slots.Lookup, b.Call != nil && b.lack == slots.Nothing && !slices.Contains(q.Tools, b.Call.API):
			// What the support set asked before it looked something up is asked here too.
			if b.Call != nil || share(slices.Concat(b.State.Given, b.Reply.Repeats()), d.Known()) == 1 {
				proposals = append(proposals, p.instead(q.Settings.unknown()))
			}
		case b.Call != nil || b.Reply.Act != slots.ReadBack || b.lack != slots.Nothing:
		case d.Declines() && d.Revising:
			proposals[i] = p.instead(q.Settings.clarify())
		case q.Settings.on("fullest"):
			proposals[i] = q.fullest(p, readBacks)
		}
	}
	return proposals, nil
}

// edit fills a step's reply or call.
func (q *Query) edit(step *slots.Step) Proposal {
	p := Proposal{basis: &basis{Step: step, wording: step.Reply}}
	p.From = &Citation{q.Support()[step.Dialogue].ID, step.Turn}
	if step.Call != nil {
		p.Source, p.Call = Called, &Call{Name: step.Call.API}
		p.Call.Arguments, p.basis.lack = q.service.Arguments(step.Call, q.dialogue)
		return p
	}
	p.Source = Retrieved
	p.Text, p.basis.lack = q.service.Fill(step.Reply, q.dialogue)
	if p.Text != step.Reply.Text && (q.Settings.OnlySupport || !q.Settings.on("edits")) {
		p.Text, p.basis.lack = step.Reply.Text, slots.Customer
	} else if p.Text != step.Reply.Text {
		p.Source = Edited
	}
	if slices.ContainsFunc(step.Reply.Needs, func(slot int) bool { return q.dialogue.Values[slot].Text == "" }) {
		p.basis.lack = slots.Customer
	}
	return p
}

// instead has one of the settings' sentences take a proposal's place and votes.
func (p Proposal) instead(text string) Proposal {
	p.Candidate, p.basis = Candidate{Text: text, Source: Fallback}, &basis{Step: p.basis.Step}
	return p
}

// fullest words a read-back like the one that holds the most of the customer's values. After a
// correction agents often repeat the new value alone, which in another dialogue is the wrong one.
func (q *Query) fullest(p Proposal, readBacks []Proposal) Proposal {
	own := p.basis.Reply
	best, most, nearest := p, len(own.Slots()), 1.0
	for _, other := range readBacks {
		t := other.basis.Reply
		likeness, held := q.Likeness(own.Masked, t.Masked), t.Slots()
		if likeness > 0.5 && share(own.Slots(), held) == 1 && cmp.Or(len(held)-most, cmp.Compare(likeness, nearest)) > 0 {
			best, most, nearest = other, len(held), likeness
		}
	}
	p.Candidate, p.basis = best.Candidate, &basis{Step: p.basis.Step, wording: best.basis.Reply}
	return p
}

// share returns how much of part is in whole, and 1 if there is nothing of it.
func share(part, whole []int) float64 {
	missing := len(slices.DeleteFunc(slices.Clone(part), func(slot int) bool { return slices.Contains(whole, slot) }))
	return 1 - float64(missing)/float64(max(1, len(part)))
}

const (
	mostDoubts = 3
	// bitsPerFit converts how much worse a name fits a slot to the model's surprise.
	bitsPerFit = 40
)

// settleDoubts has the model decide where a name might fill either of two slots, by how well the
// fullest read-back reads each way. A slot that is still empty keeps the old value in it.
func (q *Query) settleDoubts() error {
	parts, d := q.index.parts, q.dialogue
	if parts.Model == nil || !q.Settings.on("doubts") || len(d.Changed) == 0 {
		return nil
	}
	var template *slots.Turn
	for _, step := range q.service.Steps {
		if t := step.Reply; t != nil && t.Act == slots.ReadBack && (template == nil || len(t.Slots()) > len(template.Slots())) {
			template = t
		}
	}
	if template == nil {
		return nil
	}
	first, _ := q.service.Fill(template, d)
	readings, texts, costs := []*slots.Dialogue{d}, []string{first}, []float64{0}
	for _, doubt := range d.Doubts[:min(len(d.Doubts), 2*mostDoubts)] {
		other := q.track(doubt)
		if text, _ := q.service.Fill(template, other); !slices.Contains(texts, text) && len(texts) <= mostDoubts {
			readings, texts, costs = append(readings, other), append(texts, text), append(costs, bitsPerFit*doubt.Margin)
		}
	}
	if len(texts) == 1 {
		return nil
	}
	bits, _, err := parts.Model.Surprises(q.History, episodes.System, texts, parts.Memory)
	for i := range bits {
		costs[i] += bits[i]
	}
	q.dialogue = readings[slices.Index(costs, slices.Min(costs))]
	return err
}

// plainResult proposes a result as it stands, for when no support reply can word it.
func plainResult(_ context.Context, q *Query) ([]Proposal, error) {
	if q.dialogue == nil || q.dialogue.Result == nil {
		return nil, nil
	}
	return []Proposal{propose(q.dialogue.Result.Plain(), Result, 0)}, nil
}

// maskOf returns what a step says or calls, without its values.
func maskOf(step *slots.Step) string {
	if step.Call != nil {
		return step.Call.Masked
	}
	return step.Reply.Masked
}
