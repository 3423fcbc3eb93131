# Whisper's encoder in place of the CNN: run.sh --config conf/encoder.yaml. It needs the encoder extra.
classifier:
  encoder: {name: openai/whisper-small, layer: 9, training_hours: 1}
  epochs: 2
  frames_per_epoch: 250000
