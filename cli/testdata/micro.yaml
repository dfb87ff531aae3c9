# A model so small that tests can train it many times.
data:
  corpora: {demo: 1}
model: {layers: 1, width: 8, heads: 2, context: 128, vocabulary: 320, dropout: 0.1}
train: {steps: 6, episodes: 1, episode_size: 2, rate: 1.0e-2, warmup: 2, validate_every: 0, save_every: 2}
adapt: {steps: 2, rate: 1.0e-2, dialogues: 2}
reply: {samples: 3, max_tokens: 6}
