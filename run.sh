#!/usr/bin/env bash
# The French recipe: BREF is the healthy corpus and C2SI the rated one.
# Without them it runs on small synthetic stand-ins, whose figures say nothing about people.
#
# Usage: ./run.sh [--bref DIR --c2si DIR [--speecomco DIR]] [OPTIONS]
#   --bref DIR        the BREF corpus; conf/recipe.yaml describes its layout
#   --c2si DIR        the C2SI corpus, with its workbook of ratings
#   --speecomco DIR   the SpeeCOMco corpus, as a test set to which nothing is fitted
set -euo pipefail
# sbatch runs a copy of this script, far from the files that it needs.
[[ $0 != */slurm_script ]] || exec "$(squeue -hj "$SLURM_JOB_ID" -o %o | sed 's|/run\.sh .*|/run.sh|;q')" "$@"
root=$(cd "$(dirname "$0")" && pwd)
recipe_dir=$root

bref=
c2si=
speecomco=
recipe_options=(bref c2si speecomco)
. "$root/steps/options.sh"

if [[ -n $bref && -z $c2si || -z $bref && -n $c2si ]]; then
  fail "give both --bref and --c2si, or neither: real and synthetic speech never mix"
fi
[[ -z $speecomco || -n $bref ]] || fail "--speecomco is only a test set; give --bref and --c2si too"
add_corpus bref "$bref"
add_corpus c2si "$c2si"
add_corpus speecomco "$speecomco"
# Without corpus options, a work folder goes on with the corpora that it remembers.
if [[ -z $bref ]] && ! grep -qs '"synthetic": false' "$work_dir/progress/corpora.json"; then
  configs+=(--config "$root/conf/standins.yaml")
fi

. "$root/steps/pipeline.sh"
