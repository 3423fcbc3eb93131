# Whisper's encoder in place of the CNN. It needs the encoder extra.
classifier:
  encoder: {name: openai/whisper-small, layer: 9, training_hours: 1}
  epochs: 6
  frames_per_epoch: 300000
