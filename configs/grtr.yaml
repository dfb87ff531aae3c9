# metatrain train --config grtr --data DIR --out checkpoints/grtr
#
# The published recipe (Shalyminov, Sordoni, Atkinson and Schulz, 2020): GPT-2 trained on MetaLWOz
# with no episodes and no memory, fine-tuned for one pass over the support set. The next-utterance
# head then chooses between one sampled reply and one retrieved. docs/pretrained.md lists what differs.
# It has been trained for 0.1M tokens only, so its settings are untuned.

data:
  corpora: {metalwoz: 1}

model:
  init: openai-community/gpt2
  dropout: 0.1
  no_memory: true
  history: 5

loss:
  lm_share: 1
  other_speaker: 0
  token_budget: 2048

train:
  learner: joint
  episodes: 1
  episode_size: 2
  rate: 6.25e-5
  warmup: 0
  beta2: 0.999
  weight_decay: 0
  validate_every: 4000
  save_every: 500

adapt:
  steps: 1
  passes: 1
  dialogues: 1
  rate: 6.25e-5
  foreign: {tokens: 0}

reply:
  choice: head
  samples: 1
  temperature: 0.7
  max_tokens: 20
  by_state: 0
