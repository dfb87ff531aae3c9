package eval

import (
	"context"
	"fmt"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/tasks"
	"metatrain/tasks/crosswoz"
	"metatrain/tasks/star"
)

var allTasks = slices.Concat(star.Tasks, crosswoz.Tasks)

// Tasks lists the benchmark tasks.
func Tasks() []tasks.Task { return slices.Clone(allTasks) }

// RunTask is [Run] for a benchmark task. The exam has its own baselines and has been cut to its limit,
// so the options for those have no effect.
func RunTask(ctx context.Context, a *agent.Agent, task tasks.Task, exam tasks.Exam, o Options) (Result, error) {
	if i := slices.IndexFunc(exam.Unseen, a.TrainedOn); i >= 0 {
		return Result{}, fmt.Errorf("the model was trained on dialogue %.40q (%.60s), which %s holds out: train one without it, as docs/tasks.md shows",
			exam.Unseen[i].ID, exam.Unseen[i].Domain, exam.Name)
	}
	s, err := newTaskSitting(task, exam, o)
	if err != nil {
		return Result{}, err
	}
	if err := s.admit(agentModel{a}); err != nil {
		return Result{}, err
	}
	if len(a.Support()) > 0 {
		s.warn("the model is already adapted, so it may know more than the support sets tell it")
	}
	if err := s.askAll(ctx, agentModel{a}, nil); err != nil {
		return Result{}, err
	}
	m := summarise(s.records, s.testSet(), systemsOf(exam), metricsOf(task))
	m.Model, m.Warnings = s.Model, s.warnings
	m.Settings, err = dotted(a.Settings())
	return Result{m, s.records}, err
}

func newTaskSitting(task tasks.Task, exam tasks.Exam, o Options) (*sitting, error) {
	o.Name, o.Limit = exam.Name, 0
	s, err := newSitting(exam.Dialogues, exam.Targets, o)
	if err != nil {
		return nil, err
	}
	for i, r := range s.records {
		if source := tasks.Source(r.Dialogue); slices.Contains(r.Support, source) {
			return nil, fmt.Errorf("dialogue %.40q is in its own support set, which gives its turns away", source)
		}
		if exam.Truth != nil {
			truth := exam.Truth(*s.dialogues[r.Dialogue], r.Turn)
			s.records[i].Reference, s.records[i].Bytes = truth, len(truth)
		}
	}
	set := s.testSet()
	set.Task, set.Pooled, set.ByDialogue = task.Name, exam.Pooled, exam.ByDialogue
	s.task, s.described = &exam, &set
	return s, nil
}

func systemsOf(exam tasks.Exam) []string {
	systems := []string{Adapted}
	for _, b := range exam.Baselines {
		systems = append(systems, b.Name)
	}
	return systems
}

// lessons returns what a target's model is adapted to.
func (s *sitting) lessons(r Record) []episodes.Dialogue {
	if s.task == nil || s.task.Lessons == nil {
		return s.support(r)
	}
	return s.task.Lessons(s.support(r))
}

// taskAsker readies the adapted model and the baselines for the targets of one support set.
func (q *questioning) taskAsker(adapted model, lessons []episodes.Dialogue) asker {
	answerers := map[string]tasks.Answerer{Adapted: q.task.Answer(adapted.(agentModel).Agent)}
	for _, b := range q.task.Baselines {
		answerers[b.Name] = b.Ready(q.base.(agentModel).Agent, lessons)
	}
	return func(ctx context.Context, i int) (map[string]Reply, error) {
		r, replies := q.records[i], map[string]Reply{}
		asked := *q.dialogues[r.Dialogue]
		asked.Turns = asked.Turns[:r.Turn:r.Turn]
		for system, answer := range answerers {
			text, err := answer(ctx, asked)
			if err != nil {
				return nil, err
			}
			replies[system] = Reply{Text: text}
		}
		return replies, ctx.Err()
	}
}

func metricsOf(task tasks.Task) []metric {
	var names []string
	if task.Prose {
		names = []string{"bleu1", "bleu4", "rouge_l", "chrf", "reply_length"}
	}
	for _, m := range task.Metrics {
		names = append(names, m.Name)
	}
	return metricsNamed(names...)
}

// taskMetrics returns the metrics of all tasks, each once.
func taskMetrics() (all []metric) {
	for _, task := range allTasks {
		for _, m := range task.Metrics {
			if slices.ContainsFunc(all, func(known metric) bool { return known.name == m.Name }) {
				continue
			}
			all = append(all, metric{m.Name, m.Label, func(d domainReplies) statistics {
				answers := make([]tasks.Answered, len(d.segments))
				for i, s := range d.segments {
					answers[i] = tasks.Answered{Context: s.context, Truth: s.reference.text, Answer: s.Text}
				}
				rows, score := m.Measure(answers)
				return statistics{rows, score}
			}, 100})
		}
	}
	return all
}
