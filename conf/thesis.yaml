# The thesis's own classifier and detectors. It trains many times more slowly than the default.
classifier:
  fc1_rank: null
  dropout: [0.4, 0.4]
  optimiser: sgd
  schedule: exponential
  learning_rate: 0.001
  weight_decay: 0.002  # The gradient of an L2 penalty of 0.001.
  label_smoothing: 0.0
  batch_size: 64
  stretch_frames: 1
  epochs: 50
  frames_per_epoch: 3000000
  patience: 3
  validation_share: 0.1
  augment: null
ncd:
  scale_percentile: 100
