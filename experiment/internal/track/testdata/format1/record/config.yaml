train:
  steps: 2
  rate: 0.002
