# In clairvoix's documentation, corpora.md explains the tables, and config.md the other settings.
language: @LANGUAGE@

corpus:
  # A table is CSV, TSV or XLSX, and counts from this recipe's folder; its files count from its own.
  healthy:
    table: data/healthy.csv
  assessed:
    table: data/assessed.csv
    # columns: {speaker: patient, group: diagnosis}  # Where your names differ from ours.
    # defaults: {text: The passage that everyone read.}
    # unprompted_tasks: [picture]
  reference_share: 0.15  # Of the healthy speakers, unless a column `set` marks them `reference`.

# To learn a rating, give it a column in the assessed table, and its scale here.
# Without ratings you get alignments, verdicts and ANPS, but no scores.
ratings:
  population: the speakers in the assessed table
  # overall:
  #   severity: {low: 0, high: 10, normal: high}
