# The French recipe. docs/config.md lists every setting and its default.
language: fr

corpus:
  bref:
    audio: '\.(sph|wav)$'      # Searched for in each path below the corpus's folder, in any case.
    speaker: '^([^/]+)/'       # Likewise; its group is the speaker.
    channel: 0                 # Which microphone, where a file holds both.
    transcript: '{folder}/{stem}.txt'
    encoding: utf-8-sig        # Of the transcripts; older copies may need latin-1.
    reference_share: 0.15      # Of the speakers. They are never trained on.
  c2si:
    audio: '(?P<speaker>\d+)-(?P<session>\d+)-(?P<task>[A-Z])(?P<item>\d+)\.wav$'
    folder: 16k
    workbook: BASE-Version-2020-01-05.xlsx
    sheet: base
    speaker_column: ID-RUGBI
    session_column: enr2x
    columns: {severity: sev, intelligibility: intel}
    passages: {L: local/text/seguin.txt}  # A task's prompt, unless the table of prompts has one.
    prompts: prompts.tsv                  # Optional. Columns: speaker, session, item (as N01), text.
    unprompted_tasks: [D, P]
    ignored_tasks: [V]

ratings:
  population: French speakers treated for oral or oropharyngeal cancer, and controls
  overall:
    severity: {low: 0, high: 10, normal: high}
    intelligibility: {low: 0, high: 10, normal: high}
