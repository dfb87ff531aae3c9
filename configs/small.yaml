# metatrain train --config small --data DIR --out checkpoints/small
#
# 5.5M parameters, from random weights, one pass over MetaLWOz and STAR. These are also the
# defaults: another preset, or a file of your own, lists only what differs.

seed: 1
speaker: user # whose turns the model learns to say: user (DSTC8's task), system or both

data:
  corpora: {metalwoz: 1, star: 1} # how often a pass deals each corpus's training domains
  dialogues: [] # your own files or folders to train on as well, in any format that adapt reads
  dialogues_weight: 1 # how often a pass deals those

model:
  layers: 4
  width: 256
  heads: 4
  context: 512 # tokens; a longer dialogue loses its oldest turns first
  vocabulary: 8192 # byte-level BPE, learned from the training domains
  dropout: 0

loss: # of meta-training and of adaptation
  lm_share: 0.3 # the share that scores the language model alone; the rest, its mixture with the memory
  other_speaker: 0.5 # the weight of the other speaker's tokens
  choice: 1 # the weight of the next-utterance loss
  distractors: 1 # wrong replies for each turn of the speaker
  token_budget: 4096 # bounds memory: a larger episode runs in parts, each its own support memory

train:
  passes: 1
  steps: 0 # if not 0, in place of passes
  episodes: 2 # in a step
  episode_size: 8 # dialogues; each in turn is the query, and the others its support
  pure_share: 0.6 # of episodes that come from one task, rather than from across a domain
  rate: 2.0e-3 # AdamW's, after the warm-up; it then falls linearly to 0
  warmup: 100 # steps, and at most half the run
  beta1: 0.9
  beta2: 0.98
  weight_decay: 0.1
  clip: 1 # the gradient's norm; 0 for none
  validate_every: 500 # steps; 0 for only at the end
  save_every: 100

adapt:
  steps: 6 # of fine-tuning; with 0, the support set only fills the memory
  rate: 3.0e-4
  dialogues: 16 # at most, in a step
  frozen: [] # parameters to leave alone, by the start of their names, such as wte or h.0.

reply:
  choice: consensus # the candidate that agrees most with the others; or head, as GRTr chooses
  samples: 24
  temperature: 0.9
  top_p: 0.9
  max_tokens: 24 # or the length that nine in ten support replies keep to, if that is more
  by_state: 8 # support replies whose contexts have the nearest hidden states
  by_words: 0 # support replies whose contexts have the nearest words (TF-IDF)
