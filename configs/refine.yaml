# metatrain train --config refine --data DIR --out checkpoints/refine
#
# The generative half of a bot: SmolLM2-135M learns to word what no support turn says, from the turns that the
# matcher retrieves. The built-in weights come from this preset. Each dialogue must have acts and spans.

speaker: system

data:
  corpora: {sgd: 1, written: 0.07}
  test_domains: [Flights_1] # so large that the generator would call everything a flight

model:
  init: HuggingFaceTB/SmolLM2-135M
  context: 2048
  cpu_precision: int8
  no_memory: true
  lora: {rank: 8, targets: [h.16, h.17, h.18, h.19, h.20, h.21, h.22, h.23, h.24, h.25, h.26, h.27, h.28, h.29]}

loss:
  choice: 0
  distractors: 0
  token_budget: 1024

train:
  learner: refine
  tokens: 750000
  episodes: 3
  episode_size: 5
  pure_share: 1
  rate: 4.0e-4
  warmup: 10
  weight_decay: 0.01
  validate_every: 0
  save_every: 25

adapt:
  steps: 0

reply:
  choice: ranker
