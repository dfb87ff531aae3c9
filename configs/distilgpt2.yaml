# metatrain train --config distilgpt2 --data DIR --out checkpoints/distilgpt2
#
# Our method on distilgpt2's weights (82M parameters), untuned. They are downloaded from the Hugging Face
# hub. A whole pass is a job for a GPU; on a CPU, set train.tokens.

model:
  init: distilbert/distilgpt2
  copy: true

loss:
  token_budget: 2048 # keeps fine-tuning GPT-2 small under 4 GB

train:
  rate: 2.0e-4
  warmup: 20
  weight_decay: 0.01

adapt:
  steps: 4
  rate: 5.0e-5
  foreign: {tokens: 2048, steps: 20, rate: 3.0e-4}

reply:
  precedents: 24
  coverage: 0.6
