# metatrain train --config gpt2 --data DIR --out checkpoints/gpt2
#
# Our method on GPT-2 small's weights (124M parameters), untried. They are downloaded from the Hugging Face
# hub. A whole pass is a job for a GPU; on a CPU, set train.tokens.

model:
  init: openai-community/gpt2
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
