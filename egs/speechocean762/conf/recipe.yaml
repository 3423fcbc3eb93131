# The English recipe. docs/config.md lists every setting and its default.
language: en

corpus:
  train: train-clean-5   # The parts of LibriSpeech.
  reference: test-clean

ratings:
  population: children and adults learning English, whose first language is Mandarin
  overall:
    accuracy: {low: 0, high: 10}
    fluency: {low: 0, high: 10}
    prosodic: {low: 0, high: 10}
    total: {low: 0, high: 10}
  word: {low: 0, high: 10}
  phone: {low: 0, high: 2}
