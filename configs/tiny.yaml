# metatrain train --config tiny --out checkpoints/tiny
#
# A model for trials. It trains in seconds on the built-in generated corpus, and needs no --data.

data:
  corpora: {demo: 1}

model:
  layers: 2
  width: 64
  heads: 2
  context: 256
  vocabulary: 1024

train:
  passes: 3
  rate: 6.0e-3
  warmup: 30
  validate_every: 100

adapt:
  steps: 20
  rate: 2.0e-3
