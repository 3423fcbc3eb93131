# French on open speech. docs/corpora.md explains the tables, and docs/config.md the rest.
language: fr

corpus:
  tables:
    june: {table: june/text.tsv, defaults: {speaker: june}}
    # These two do not say who speaks, so each counts as one speaker and is never split.
    gcompris: {table: gcompris/text.tsv, defaults: {speaker: all}}
    tuxpaint: {table: tuxpaint/text.tsv, defaults: {speaker: all}}
    commonvoice: {table: commonvoice/text.tsv}
  aligner: [gcompris, tuxpaint]
  validator: [june]    # It must learn how a voice scores that the aligner has never heard.
  test: [commonvoice]
  synthetic_voices: 24 # Of eSpeak NG, added to the aligner's speech.

aligner:
  flat_start_minutes: 20
  augment: {warp: [0.8, 1.25], stretch: [0.7, 1.2], noise_share: 0.5, reverb_share: 0.4}
validation: {training_minutes: 25}
