package simulate

import (
	"context"
	"errors"
	"math/rand/v2"

	"metatrain/episodes"
	"metatrain/internal/chat"
)

// Remote returns a side on which a server plays the system, under an instruction if there is one.
func Remote(server *chat.Client, instruction string, rng *rand.Rand) Side {
	roles := map[episodes.Speaker]string{episodes.User: "user", episodes.System: "assistant"}
	return SideFunc(func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
		r := chat.Request{Optional: map[string]any{"seed": rng.Int32()}}
		if instruction != "" {
			r.Messages = append(r.Messages, chat.Message{Role: "system", Content: instruction})
		}
		for _, turn := range history {
			r.Messages = append(r.Messages, chat.Message{Role: roles[turn.Speaker], Content: turn.Text})
		}
		reply, err := server.Complete(ctx, r)
		if err == nil && reply.Text == "" {
			err = errors.New("the server's answer holds no text, its reasoning aside")
		}
		return episodes.Turn{Text: reply.Text}, err
	})
}
