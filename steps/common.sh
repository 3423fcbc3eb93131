# shellcheck shell=bash disable=SC2034
# What every step's script starts with: its options, its work folder, and three ways to launch.
set -euo pipefail
steps_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
. "$steps_root/path.sh"
. "$steps_root/utils/launch.sh"

nj=1
cmd=utils/run.py
ngpu=1
options=(nj cmd ngpu)
. "$steps_root/utils/parse_options.sh"
[[ -f ${1:-}/config.json ]] || fail "the argument must be a recipe's work folder; see --help"
work_dir=$(cd "$1" && pwd)
cd "$steps_root"
export HF_HUB_OFFLINE=1

# one_job STEP [ARGUMENT...]
one_job() {
  launch "$cmd" "$work_dir/log/$1.log" \
    python -m clairvoix recipe step "$1" "$work_dir" "${@:2}"
}

# spread_job STEP: one job, in a process for each of $ngpu GPUs.
spread_job() {
  if ((ngpu <= 1)); then
    one_job "$1"
    return
  fi
  launch "$cmd" "$work_dir/log/$1.log" \
    python -m torch.distributed.run --standalone --nproc_per_node "$ngpu" \
    -m clairvoix recipe step "$1" "$work_dir"
}

# many_jobs STEP: each of $nj jobs takes its share of the shards.
many_jobs() {
  launch "$cmd" "JOB=1:$nj" "$work_dir/log/$1.JOB.log" \
    python -m clairvoix recipe step "$1" "$work_dir" --job JOB "$nj"
}
