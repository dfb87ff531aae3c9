# metatrain train --config replies --data DIR --out checkpoints/replies
#
# Gives the built-in matcher a reply scorer, which learns from dialogues with no labels to choose either side's
# next turn. MetaLWOz is for research alone, and so is this model.

speaker: user

data:
  corpora: {metalwoz: 1}

model:
  family: matcher
  init: sentence-transformers/all-MiniLM-L6-v2
  cpu_precision: int8 # of the frozen encoder

train:
  steps: 200
  episodes: 1
  episode_size: 40
  pure_share: 0.5
  rate: 1.0e-2
  warmup: 10
  weight_decay: 0.01
  validate_every: 0

adapt:
  steps: 0

reply:
  coverage: 0.45 # at which the replies are as long as the true ones
