#!/usr/bin/env bash
# A recipe over two tables: data/healthy.csv to learn from, and data/assessed.csv to assess.
#
# Usage: ./run.sh [OPTIONS]
set -euo pipefail
# sbatch runs a copy of this script, far from the files that it needs.
[[ $0 != */slurm_script ]] || exec "$(squeue -hj "$SLURM_JOB_ID" -o %o | sed 's|/run\.sh .*|/run.sh|;q')" "$@"
recipe_dir=$(cd "$(dirname "$0")" && pwd)

made_in=@ENVIRONMENT@
export CLAIRVOIX_ENV=${CLAIRVOIX_ENV:-$made_in}
if ! root=$("$CLAIRVOIX_ENV/bin/python" -m clairvoix new-recipe --toolkit); then
  echo "error: set CLAIRVOIX_ENV to the folder of an environment that has clairvoix" >&2
  exit 2
fi

recipe_options=()
. "$root/steps/options.sh"
. "$root/steps/pipeline.sh"
