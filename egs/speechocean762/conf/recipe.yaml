# The English recipe. docs/config.md lists every setting and its default.
language: en

corpus:
  train: train-clean-5   # The parts of LibriSpeech.
  reference: test-clean

# Children and accents are far from LibriSpeech, so the aligner also learns from the learners.
aligner: {rated_share: 0.75, epochs: [1, 1, 1.5, 4.5]}

ratings:
  population: children and adults learning English, whose first language is Mandarin
  overall:
    total: {low: 0, high: 10}
    accuracy: {low: 0, high: 10}
    fluency: {low: 0, high: 10}
    prosodic: {low: 0, high: 10}
  word: {low: 0, high: 10}
  word_aspects:
    accuracy: {low: 0, high: 10}
    stress: {low: 5, high: 10}
  phone: {low: 0, high: 2}
