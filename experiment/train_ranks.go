package experiment

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/version"
	"metatrain/train"
)

// share makes the session one rank's part of the run, having checked that all ranks are about to
// take the same step. They read their files apart, and a cluster's machines may see different ones.
func (s *session) share() error {
	size := s.runner.Ranks.Size()
	if size == 1 {
		return nil
	}
	kind, _, _ := strings.Cut(s.agent.Network().Params().Device.Name(), " ")
	for _, c := range []struct{ mine, otherwise string }{
		{fmt.Sprintf("%q", []any{version.String(), s.identity()}), "another binary, other settings or other data"},
		{fmt.Sprint(s.trainer.Done()), "another checkpoint: put --out where every machine sees it"},
		{kind, "another kind of device: choose one with --device"},
	} {
		all, err := s.runner.Ranks.Gather([]byte(c.mine))
		if err != nil {
			return err
		}
		if rank := slices.IndexFunc(all, func(theirs []byte) bool { return !bytes.Equal(theirs, all[0]) }); rank >= 0 {
			return fmt.Errorf("unlike rank 0, rank %d has %s", rank, c.otherwise)
		}
	}
	if episodes := s.Config.Train.Episodes; episodes%size != 0 {
		s.runner.notef("warning: some of the %d ranks will idle, since train.episodes (%d) is no multiple of that", size, episodes)
	}
	s.trainer.Share(s.runner.Ranks)
	return nil
}

// follower is the train.Observer of every rank but the first, which alone writes.
type follower struct{}

func (follower) Stepped(train.Report) {}

func (follower) SaveBest() error { return nil }

func (follower) SaveLast() error { return nil }
