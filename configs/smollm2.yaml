# metatrain train --config smollm2 --data DIR --out checkpoints/smollm2
#
# Our method on SmolLM2-135M, with the support set as a prefix. The weights come from the Hugging Face
# hub. Only LoRA and the memory are trained, so a checkpoint is small and points to the download.
# For the larger model: --set model.init=HuggingFaceTB/SmolLM2-360M

data:
  corpora: {metalwoz: 1, star: 0.5}

model:
  init: HuggingFaceTB/SmolLM2-135M
  context: 2048
  cpu_precision: int8
  lora: {rank: 16}

loss:
  choice: 0
  distractors: 0
  token_budget: 2048

train:
  learner: incontext
  tokens: 400000
  episodes: 1
  episode_size: 11
  rate: 3.0e-4
  warmup: 10
  weight_decay: 0.01
  validate_every: 0
  save_every: 25

adapt:
  prefix: 1536
  steps: 0
  rate: 5.0e-5
  lora: {rank: 16}
  foreign: {tokens: 2048, steps: 20, rate: 3.0e-4}

reply:
  choice: ranker # for the system's turns; the rest is for the user's
  samples: 32
  temperature: 0.7
  precedents: 24
  coverage: 1.15
