# The study of the meta-learners on a model small enough to try them all. From the repository's root:
#
#   metatrain train --config studies/model.yaml --set train.learner=joint --set train.tokens=800000 --out checkpoints/start
#   metatrain sweep studies/learners.yaml --out checkpoints/learners
#
# Every system computes 1.2M tokens. The gradient-based learners get few outer steps for those, so
# they spend the first 0.8M as joint does, and meta-train for the rest.

config: studies/model.yaml
set: {model.init: checkpoints/start, train.tokens: 400000, train.warmup: 5, train.episodes: 1, train.rate: 3.0e-3}
seeds: [1]

variants:
  - name: joint
    set: {train.learner: joint, model.init: "", train.tokens: 1200000, train.warmup: 30, train.episodes: 2, train.rate: 1.0e-2}
    seeds: [1, 2, 3]
  - name: memory
    set: {train.learner: memory, model.init: "", train.tokens: 1200000, train.warmup: 30, train.episodes: 2, train.rate: 1.0e-2}
    seeds: [1, 2, 3]
  - name: then-reptile
    set: {train.learner: reptile, train.inner.steps: 3}
  - name: then-fomaml
    set: {train.learner: fomaml}
  - name: then-anil
    set: {train.learner: anil, adapt.rate: 5.0e-3}
    tune: {adapt.rate: [2.5e-3, 5.0e-3, 1.0e-2, 2.0e-2]}
  - name: then-metasgd
    set: {train.learner: metasgd}
  - name: then-maml
    set: {train.learner: maml, adapt.optimizer: sgd, adapt.rate: 0.1}
    tune: {adapt.rate: [0.05, 0.1, 0.2, 0.4]}
  - name: then-memory # shows how much of the others' gain is from training the memory
    set: {train.learner: memory}

tune: {adapt.rate: [7.5e-4, 1.5e-3, 3.0e-3, 6.0e-3]}
validation: {suite: metalwoz, split: validation, episodes: 1, targets: 50}
tests:
  pure: {suite: metalwoz, episodes: 3, targets: 30, bits-only: true}
  cross: {suite: metalwoz, episodes: 3, targets: 30, bits-only: true, cross: true}
