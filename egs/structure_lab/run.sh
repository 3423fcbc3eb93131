#!/usr/bin/env bash
# Three experiments with speech structures: recognising words, reranking, and making speech.
#
# Usage: egs/structure_lab/run.sh --accent-archive DIR --speechocean762 DIR [OPTIONS]
#   --accent-archive DIR  the folder that holds recordings, reading-passage.txt and speakers.csv
#   --speechocean762 DIR  the folder that holds WAVE, train and test
set -euo pipefail
# sbatch runs a copy of this script, far from the files that it needs.
[[ $0 != */slurm_script ]] || exec "$(squeue -hj "$SLURM_JOB_ID" -o %o | sed 's|/run\.sh .*|/run.sh|;q')" "$@"
recipe_dir=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$recipe_dir/../.." && pwd)

inputs=(accent_archive speechocean762)
last_stage=3
. "$root/steps/experiments.sh"

run_stage 0 "check the corpora" local/corpora.py
run_stage 1 "recognise words under a warp" local/recognise_words.py
run_stage 2 "rerank digit strings" local/rerank_digits.py
run_stage 3 "turn structures into speech" local/imitate_words.py
write_results "Three experiments with speech structures"
