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
  validation_domains: [] # of any corpus or file: validate on these, and not on the built-in ones
  test_domains: [] # keep these out too, for eval --domains
  view: "" # train on one of STAR's benchmark tasks in place of its plain text: star-actions or star-replies (docs/tasks.md)
  kinds: happy # of STAR's dialogues in a view: happy, unhappy (and happy), or multi-task (all)
  hold_out: [] # the tasks or domains that a view leaves out, in place of the usual five domains; or standard, for the last fifth by id

model:
  init: "" # start from a GPT-2 or a Llama on the hub or in a folder, or from a checkpoint; that decides the shape
  family: "" # GPT-2's; or llama
  llama: {key_value_heads: 0, hidden: 0} # 0 for as many as heads, and for 8/3 of the width
  cpu_precision: "" # fp32; or bf16 or int8, unless --cpu-precision says otherwise
  layers: 4
  width: 256
  heads: 4
  context: 512 # tokens; a longer dialogue loses its oldest turns first
  vocabulary: 8192 # byte-level BPE, learned from the training domains
  dropout: 0
  copy: false # the memory also holds the dialogue's own earlier turns, and both speakers' words
  no_memory: false # a plain language model, as GRTr's
  history: 0 # turns that a reply is given; 0 for all that fit the context
  lora: # train thin matrices beside a frozen transformer
    rank: 0 # 0 trains the whole model
    targets: [] # parts of layers' names, such as attn, mlp.c_fc or h.3; none means all

loss: # of meta-training and of adaptation
  lm_share: 0.3 # the share that scores the language model alone; the rest, its mixture with the memory
  other_speaker: 0.5 # the weight of the other speaker's tokens
  choice: 1 # the weight of the next-utterance loss
  distractors: 1 # wrong replies for each turn of the speaker
  token_budget: 4096 # bounds memory: a larger episode runs in parts, each its own support memory

train:
  learner: memory # or incontext, joint, reptile, fomaml, anil, metasgd, maml, refine (docs/learners.md)
  options: {} # the learner's own settings
  sampler: "" # one that a program has registered (docs/learners.md)
  inner: # how the last five adapt within an episode; 0 or "" means as under adapt
    steps: 2
    rate: 0
    optimizer: ""
    query: 0 # of an episode's dialogues, those held back to be predicted; 0 for a third
  passes: 1
  steps: 0 # if not 0, in place of passes
  tokens: 0 # if not 0, stop once this many are computed, inner steps included
  episodes: 2 # in a step
  episode_size: 8 # dialogues; each in turn is the query, and the others its support
  pure_share: 0.6 # of episodes that come from one task, rather than from across a domain
  optimizer: adam # AdamW; or sgd; or muon, for the blocks' matrices
  rate: 2.0e-3 # after the warm-up; it then falls linearly to 0
  warmup: 100 # steps, and at most half the run
  beta1: 0.9
  beta2: 0.98
  weight_decay: 0.1
  clip: 1 # the gradient's norm; 0 for none
  validate_every: 500 # steps; 0 for only at the end
  save_every: 100

adapt:
  prefix: 0 # tokens of the support set that the model reads before each dialogue; at most 3/4 of the context
  no_memory: false # keep the support set out of the memory
  steps: 6 # of fine-tuning; 0 for none
  rate: 3.0e-4
  dialogues: 16 # at most, in a step
  frozen: [] # parameters to leave alone, by the start of their names, such as wte or h.0.
  passes: 0 # unless steps is 0, take as many more as it needs to see the support set this often
  optimizer: adam # or sgd or muon
  anneal: false # for many steps: momentum, a warm-up and a rate that falls to 0
  lora: # as under model; the adapted model is then a few megabytes that point to their base
    rank: 0
    targets: []
  foreign: # for text that the vocabulary fits badly, such as Chinese under an English one
    tokens: 2048 # learned from the support set, at most; 0 treats such text like any other
    steps: 20 # for ten dialogues; they grow with the square root of the number
    rate: 3.0e-3
  matcher: # the inner loop of a bot's matcher, over its heads alone
    steps: 20
    rate: 3.0e-4
  labels: {steps: 0, rate: 0} # the whole matcher on a support set's labels; eval's tasks spans, acts and state set their own

reply:
  choice: consensus # the candidate that agrees most with the others; head, as GRTr chooses; or ranker, which makes a bot of the system's side (docs/serving.md)
  samples: 24
  temperature: 0.9
  top_p: 0.9
  max_tokens: 24 # or the length that nine in ten support replies keep to, if that is more
  by_state: 8 # support replies whose contexts have the nearest hidden states
  precedents: 0 # support replies whose contexts have the nearest words (TF-IDF), each voting by how near; base has 24
  coverage: 1.5 # the cost of a voter's word that a candidate lacks, against a word too many; lower gives shorter replies
  only_support: false # never say anything but a reply from the support set
  encoder: "" # the sentence encoder; "" for the MiniLM that suits the support set, where one is needed
  prompt: "" # to put before each text that the encoder reads, in place of its own default; the E5 models expect "query: "
  sources: "" # more sources: samples and precedents for a bot to weigh too, or those that a program has registered
  guards: "" # more guards; the system's side has values, repeats, consent and lookups
  features: "" # weights, as in likelihood=0.5
  without: "" # sources, guards and features to switch off
  threshold: -1 # say the fallback when the confidence is lower; -1 for a bot's calibrated one, and none for other models
  fallback: "" # this and the next three have defaults in the support set's language
  unknown: "" # what to say where only a look-up could tell
  clarify: "" # what to ask after a bare no to a confirmation
  handover: "" # what to say when a person should take over
