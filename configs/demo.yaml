# metatrain train --config demo --out checkpoints/demo
#
# The model of 'metatrain demo': the shape of tiny, as a bot. A bot's replies name what its customer
# has said, so this one can copy from its own dialogue. Tuned on the validation domain, bike_repair.

speaker: system

data:
  corpora: {demo: 1}

model:
  layers: 2
  width: 64
  heads: 2
  context: 256
  vocabulary: 1024
  copy: true

train:
  passes: 3
  optimizer: muon
  rate: 6.0e-3
  warmup: 30
  validate_every: 100

adapt:
  steps: 15
  rate: 2.0e-3
  anneal: true

reply:
  samples: 8
  temperature: 0.6
  max_tokens: 40
  by_state: 0
  precedents: 12
