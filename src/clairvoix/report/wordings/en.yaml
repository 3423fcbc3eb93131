# The words of a report in English. Every language's file has the same keys under `texts`.
code: en
decimal_mark: "."

texts:
  title: Assessment of read speech
  span: "{low} to {high}"
  out_of: "{n} of {of}"
  scale: on a scale of {low} to {high}, where {best} is best
  best_is: "{best} is best"
  best: best
  worst: worst
  speaker: Speaker
  session: Session
  session_named: session {name}
  task_named: task {name}
  others: The others ({n})
  more_on_screen: The rest is in the report on screen.
  blind_spots: What this report cannot tell
  trained_on: "The model's data:"

  # The score.
  all_speakers: All speakers
  basis: "Automatic assessment of speech. Recordings used: {n} of {of}, with {seconds} s of speech."
  interval: "90% interval: {span}"
  interval_head: 90% interval
  no_interval: The model cannot say how sure this score is.
  interval_meaning: For nine such speakers in ten, the listeners' rating should lie within the interval.
  bar: "bar: 90% interval"
  population: >-
    Scores predict how listeners rated this population: {population}. They mean little for
    other speakers, and are not a diagnosis.
  rated_task: "What the listeners heard: {task}."
  from_sound: The score comes from the sound alone, without a text.
  no_predictor: >-
    There is no predicted rating. Global ANPS is the mean over the phonetic features; it is not a
    diagnosis.
  no_score: No score
  none_accepted: No recording was fit to assess.
  nothing_measured: There is too little read speech for this model to measure.
  unfit: Recordings not used ({n})
  rejected: rejected
  error: error

  # Phonetic features.
  features: Phonetic features
  feature: Feature
  sounds: Sounds
  global_anps: Global ANPS
  anps_by_feature: ANPS by feature
  anps_meaning: >-
    ANPS says how clearly a group of sounds carries its feature, from 0 to 1, where 1 is the
    healthy reference. A feature is altered only if its whole interval is below the healthy range.
  healthy_controls: That range is where 95% of healthy readings should lie, from {n} controls.
  healthy_reference: >-
    That range is where 95% of healthy readings should lie, from {n} reference speakers, whose
    accent, text and microphone may be other than this speaker's.
  altered: "Altered features: {n} of the {of} compared with the healthy range."
  none_altered: None of the {of} features compared is clearly below the healthy range.
  none_compared: No feature can be compared, for lack of words or of a healthy range in the model.
  not_compared: "Not compared: {n}."
  global_below: Global ANPS, their mean, is below its healthy range.
  no_features: No feature could be measured. That needs a known text, and enough of each sound.
  explained: "{meaning} Sounds: {sounds}. ANPS {value}; healthy range {healthy}."
  healthy_range: Healthy range
  value_and_interval: Value and 90% interval
  altered_mark: "Altered: below the healthy range"
  not_measured: not measured
  tokens: "n: sounds read"
  feature_table: What each feature means, with its figures
  points: Points
  points_meaning: >-
    Points: what each feature adds to the score from the sound alone ({name}, {value}), compared
    with the best-rated speech. They explain that score, and are no finding by themselves.
  deviation: >-
    Phonological deviation: {value} features per sound differ from the text, as the model hears
    it. The model's own mistakes count too.
  vowel+: Vowels marked {feature}
  vowel-: Vowels not marked {feature}
  consonant+: Consonants marked {feature}
  consonant-: Consonants not marked {feature}
  unknown_feature: The model's language file defines this feature by its sounds.

  # The reading.
  reading: What was read
  word_scores: The small number is the word's score, {scale}.
  second_scores: This model does not rate words, so each has the shade of its second of speech.
  phone_scores: Their scores are {scale}.
  marks: A miscue is boxed and named. Dots underline a word in which a sound was like another.
  point: Point at a word to see its sounds.
  click: Click a word to hear it.
  no_audio: The sound is missing. It belongs in the report's folder "audio".
  skipped: skipped
  repetition: repeated
  truncation: broken off
  substitution: replaced
  insertion: added
  like: like /{sound}/
  left_out: left out
  confusion: "/{sound}/ {heard} ({n} of {of})"
  confusions: "Most often, as the model hears it:"
  over_time: The score over time
  timeline: "{name} from the sound alone, {scale}"
  timeline_meaning: >-
    Seconds, with the recordings end to end. Dashed: the whole, {value}. One second is a rough
    figure: look for a trend.

  # Sessions.
  sessions: Sessions compared
  changed: "Changes from session {before} to session {after}: {n}."
  unchanged: No clear change from session {before} to session {after}.
  incomparable: Sessions {before} and {after} cannot be compared, since one has no score.
  better: better
  worse: worse
  change: change
  change_meaning: >-
    A difference is a change only if the two 90% intervals are apart. Another text or microphone
    can also cause one.
  side_by_side: All the sessions side by side

  # Pronunciation structure.
  contrasts: Contrasts between sounds
  vowel_map: Vowel map
  reference: Reference
  vowel_axes: "roughly: back →, close ↑"
  merged: /{one}/ and /{other}/ are merged.
  closer: /{one}/ and /{other}/ are closer than usual.
  further: /{one}/ and /{other}/ are further apart than usual.
  contrast_meaning: These are hints to check by ear, since short healthy readings show some too.
  no_contrast: No contrast differs clearly from the reference speakers'.
  distance: >-
    Distance to the reference speakers: {value}, from {n} sounds. Lower is nearer. It falls with
    more speech, so compare only readings of like length.

  # The cohort.
  counts: "Speakers: {speakers}. Recordings: {accepted} accepted, {rejected} rejected, {errors} with errors."
  results: Results
  results_meaning: >-
    Only accepted recordings count. The main score has its 90% interval in brackets. Click a
    speaker for their own page.
  altered_head: Altered features
  accepted_head: Recordings used
  against_ratings: Against the listeners' ratings
  scatter_meaning: >-
    A point is a speaker in one session, scored by a model that never learnt from their ratings.
    On the dashed line, the prediction equals the rating.
  listeners: Listeners' rating
  listeners_rating: "{name}, by the listeners"
  predicted: Predicted
  predicted_from_sound: Predicted from the sound alone
  cross_validated: cross-validated ({n})
  held_out: test ({n})
  recording: Recording
  verdict: Verdict
  reason: Reason

blind_spots:
  - "ANPS measures articulation. It does not see disorders of the voice (dysphonia), and follows ataxic dysarthria only weakly."
  - "A regional or foreign accent lowers some features in healthy speakers, as southern French does for nasal vowels."
  - "Another text alone can move a feature by up to 0.15, and a few sentences give only a rough figure."
  - "Miscues and sounds are found automatically, and some will be wrong. Listen before you conclude."

# A feature that is not here is shown by its name and its sounds.
features:
  vowel [+nasal]: [Nasal vowels, "Air flows through the nose as well as the mouth."]
  vowel [-nasal]: [Oral vowels, "The soft palate shuts off the nose."]
  vowel [+back]: [Back vowels, "The tongue is drawn back."]
  vowel [-back]: [Front vowels, "The tongue is pushed forward."]
  vowel [+round]: [Rounded vowels, "The lips are rounded."]
  vowel [-round]: [Unrounded vowels, "The lips are spread or at rest."]
  vowel [+high]: [Close vowels, "The tongue is raised near the palate."]
  vowel [-high]: [Mid and open vowels, "The tongue stays away from the palate."]
  vowel [+low]: [Open vowels, "The tongue is low and the jaw open."]
  vowel [-low]: [Mid and close vowels, "The tongue is at least halfway up."]
  vowel [+tense]: [Tense vowels, "They are longer, with the tongue far from its place of rest."]
  vowel [-tense]: [Lax vowels, "They are shorter, with the tongue near its place of rest."]
  consonant [+sonorant]: [Resonant consonants, "Air flows freely, with no hiss or burst."]
  consonant [-sonorant]: [Stops and fricatives, "Pressure builds behind a closure or a narrow gap, giving a burst or a hiss."]
  consonant [+continuant]: [Flowing consonants, "Air keeps flowing through the mouth."]
  consonant [-continuant]: [Closure consonants, "The lips or the tongue close the mouth fully."]
  consonant [+nasal]: [Nasal consonants, "Air flows through the nose."]
  consonant [-nasal]: [Oral consonants, "The soft palate shuts off the nose."]
  consonant [+voiced]: [Voiced consonants, "The vocal folds vibrate."]
  consonant [-voiced]: [Voiceless consonants, "The vocal folds do not vibrate."]
  consonant [+compact]: [Palate consonants, "The tongue rises to the palate, which gathers the sound's energy in the middle frequencies."]
  consonant [-compact]: [Diffuse consonants, "Most are made at the lips or the teeth, and their energy is spread over the frequencies."]
  consonant [+acute]: [Tongue consonants, "The tongue makes them, and their sound is higher than that of the lips."]
  consonant [-acute]: [Lip consonants, "The lips make them, and their sound is low."]

# A rating that is not here is shown by its name.
ratings:
  prosodic: prosody
  total: overall score

messages: []
