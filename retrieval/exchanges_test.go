package retrieval_test

import (
	"fmt"
	"testing"

	"metatrain/episodes"
	"metatrain/retrieval"
)

func userChat(t *testing.T, support []episodes.Dialogue, history ...string) *chat {
	c := newChat(t, indexOf(support), history...)
	c.Speaker, c.Settings = episodes.User, retrieval.Settings{Choice: "consensus", ByMeaning: 8}
	return c
}

func TestAUserIsAnsweredInTheirOwnManner(t *testing.T) {
	support := dialogues(
		[]string{"Good morning, I need a taxi.", "Where to?", "To the station, please."},
		[]string{"yo i need a taxi", "Where to?", "airport"},
		[]string{"Good morning, I need a taxi.", "For when?", "At noon, please."},
	)
	userChat(t, support, "yo i need a cab", "Where to?").expect("airport")
	userChat(t, support, "Good morning, I need a cab.", "Where to?").expect("To the station")
}

// In this support set a reply follows from the turn three back, which the built-in ranker weighs little.
func TestTheRankerOfExchangesIsRefittedToTheSupportSet(t *testing.T) {
	colours, noises := []string{"red", "green", "blue", "white"}, []string{"hum", "buzz", "clank", "whirr", "beep"}
	talk := func(colour, noise int) []string {
		return []string{"start", colours[colour], "again", noises[noise], fmt.Sprintf("take%d that%[1]d", colour)}
	}
	var all [][]string
	for i := range 20 {
		if colour, noise := i%4, i%5; colour != 0 || noise != 0 {
			all = append(all, talk(colour, noise))
		}
	}
	userChat(t, dialogues(all...), talk(0, 0)[:4]...).expect("take0")
}

func TestAReplyFoundByMeaningIsRequoted(t *testing.T) {
	support := dialogues([]string{"A pub?", "You could try the Crimson Lion, it is near.", "Where is Crimson Lion?"})
	c := userChat(t, support, "A pub?", "You could try the Golden Goblet, it is near.")
	c.Requote = true
	if c.expect("Where is Golden Goblet?"); c.last.Candidates[0].Source != retrieval.Edited {
		t.Errorf("got %+v", c.last.Candidates[0])
	}
	if reply := must(userChat(t, nil, "A pub?", "Yes.").next()); reply == "" {
		t.Error("an empty support set gets no fallback")
	}
}
