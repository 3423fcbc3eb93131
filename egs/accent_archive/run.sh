#!/usr/bin/env bash
# Compares the readers of the Speech Accent Archive by their pronunciation structures.
#
# Usage: egs/accent_archive/run.sh --accent-archive DIR --librispeech DIR [OPTIONS]
#   --accent-archive DIR  the folder that holds recordings, reading-passage.txt and speakers.csv
#   --librispeech DIR     the folder that holds test-clean
#   --transcripts FILE    a table of the readers' IPA transcripts, with the columns speaker and ipa
set -euo pipefail
# sbatch runs a copy of this script, far from the files that it needs.
[[ $0 != */slurm_script ]] || exec "$(squeue -hj "$SLURM_JOB_ID" -o %o | sed 's|/run\.sh .*|/run.sh|;q')" "$@"
recipe_dir=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$recipe_dir/../.." && pwd)

inputs=(accent_archive librispeech)
optional_inputs=(transcripts)
last_stage=4
. "$root/steps/experiments.sh"

run_stage 0 "list the readers" local/list_readers.py
run_stage 1 "compare all readers" local/compare_readers.py
run_stage 2 "cluster simulated learners; make the reference" local/cluster_learners.py
run_stage 3 "change the tempo and the vocal tract" local/change_voices.py
run_stage 4 "predict the distance between transcripts" local/predict_distances.py
write_results "Pronunciation structure on the Speech Accent Archive"
