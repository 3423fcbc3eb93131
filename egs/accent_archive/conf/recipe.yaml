seed: 0
native_language: english   # As the archive's table spells it.
reference_part: test-clean # Of LibriSpeech.
structure: {}              # Changes to the settings in docs/structure.md.

learner_voices: 12
tokens_per_vowel: 30
# A simulated learner says each vowel that a pattern lists as its replacement.
replacements: {AE: AA, AH: AA, ER: AA, IH: IY, UH: UW, EH: EY, AO: OW}
vowels: AA AE AH ER IH IY UH UW EH AO
patterns:
  - AE AH ER IH UH EH AO
  - IH UH EH AO
  - AE AH ER
  - AH ER UH
  - AE IH EH AO
  - AE IH UH
  - AH ER EH AO
  - ""

tempo: [0.8, 1.25] # Each reader's duration is multiplied by a factor of their own in this range.
warp: 0.2

accents_per_voice: 2
phone_penalty: 3.0 # The phone recogniser's, for each phone that it hears.
# A synthetic accent makes a random share of these changes.
accent_rules: {
  TH: S, DH: D, Z: S, V: F, W: V, R: L, P: B, G: K, SH: S, NG: N, D: T,
  IH: IY, AE: EH, AH: AA, ER: AA, OW: AO, EY: EH, UW: OW, AO: AA,
}
