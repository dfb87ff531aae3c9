# The study in learners.yaml again, on the preset small: joint, memory, and metasgd, which did best
# of the gradient-based learners there. From the repository's root:
#
#   metatrain sweep studies/learners-small.yaml --data DIR --out checkpoints/learners-small
#
# Every system starts from random weights and computes 2M tokens, inner steps included.

config: small
set: {train.tokens: 2000000, train.warmup: 40, train.validate_every: 0, model.cpu_precision: bf16}
seeds: [1, 2, 3]

variants:
  - {name: joint, set: {train.learner: joint}}
  - {name: memory, set: {train.learner: memory}}
  - {name: metasgd, set: {train.learner: metasgd, train.episodes: 1}} # so that it gets nearly as many outer steps

tune: {adapt.rate: [1.0e-4, 3.0e-4, 1.0e-3]}
validation: {suite: metalwoz, split: validation, episodes: 1, targets: 50}
tests:
  pure: {suite: metalwoz, episodes: 3, targets: 30, bits-only: true}
  cross: {suite: metalwoz, episodes: 3, targets: 30, bits-only: true, cross: true}
