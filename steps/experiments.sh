# shellcheck shell=bash disable=SC2034,SC2154
# For a recipe that trains no model, but measures with one. Each stage is one Python script that
# writes a section of RESULTS.md. The recipe sets $root, $recipe_dir, $last_stage, and $inputs and
# $optional_inputs, the names of its options that are paths; then it sources this.

more_help="
Options of every experiment:
  --stage N       start at stage N (default: 0)
  --stop-stage N  stop after stage N (default: $last_stage)
  --nj N          parallel processes in each stage (default: 1)
  --cmd CMD       the job launcher, in place of the one in cmd.sh
  --config FILE   YAML whose keys replace those in the recipe's conf/recipe.yaml
  --work-dir DIR  where everything is written (default: work, beside run.sh)
  --model DIR     a model folder (default: the English model)
  --note TEXT     a remark to print at the top of RESULTS.md
  --help
"
stage=0
stop_stage=$last_stage
nj=1
work_dir=$recipe_dir/work
paths=("${inputs[@]}" ${optional_inputs[@]+"${optional_inputs[@]}"} config model)
for name in cmd note "${paths[@]}"; do printf -v "$name" ''; done
options=(stage stop_stage nj cmd work_dir note "${paths[@]}")
. "$root/utils/parse_options.sh"

[[ $# -eq 0 ]] || fail "unexpected argument '$1'; see --help"
((nj > 0)) || fail "--nj must be at least 1"
((stage <= last_stage)) || fail "the last stage is $last_stage"
((stage <= stop_stage)) || fail "--stop-stage $stop_stage comes before --stage $stage"
for name in "${inputs[@]}"; do
  [[ -n ${!name} ]] || fail "give --${name//_/-}; see --help"
done

# Jobs start in $root, so paths must not be relative.
for name in work_dir CLAIRVOIX_ENV "${paths[@]}"; do
  if [[ ${!name:-/} != /* ]]; then printf -v "$name" '%s' "$PWD/${!name}"; fi
done
if [[ $cmd == [!/]* && ${cmd%% *} == */* && -x ${cmd%% *} ]]; then cmd=$PWD/$cmd; fi
[[ $work_dir != *JOB* ]] || fail "launchers replace the word JOB, so --work-dir must not contain it"
given=(--given defaults "$recipe_dir/conf/recipe.yaml")
for name in "${paths[@]}"; do
  if [[ -z ${!name} ]]; then continue; fi
  [[ -e ${!name} ]] || fail "${!name} does not exist; check --${name//_/-}"
  given+=(--given "$name" "${!name}")
done

cd "$root" || exit 2
. ./cmd.sh
utils/setup_env.sh
. ./path.sh
. utils/launch.sh

# The record of a run's settings marks the folder as ours, and keeps two runs' sections apart.
record=$work_dir/experiment.txt
settings=$(printf '%s\n' "${given[@]}" && cat "$recipe_dir/conf/recipe.yaml" ${config:+"$config"})
if [[ ! -f $record && -n $(ls -A "$work_dir" 2>/dev/null) ]]; then
  fail "$work_dir holds other files; choose an empty --work-dir"
elif ((stage == 0)); then
  mkdir -p "$work_dir/sections"
  rm -f "$work_dir"/sections/[0-9].md
  printf '%s\n' "$settings" >"$record"
elif [[ ! -f $record || $settings != "$(cat "$record")" ]]; then
  fail "stage 0 has not run in $work_dir with these paths and settings"
fi

# run_stage NUMBER TITLE SCRIPT
run_stage() {
  if ((stage <= $1 && $1 <= stop_stage)); then
    printf '[%3d:%02d] Stage %s: %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$1" "$2"
    launch "${cmd:-$train_cmd}" "$work_dir/log/$(basename "$3" .py).log" \
      python "$recipe_dir/$3" "$work_dir" "$1" --nj "$nj" "${given[@]}"
  fi
}

# write_results TITLE: joins the sections that exist.
write_results() {
  local sections=("$work_dir"/sections/[0-9].md)
  {
    printf '# %s\n' "$1"
    if [[ -n $note ]]; then printf '\n%s\n' "$note"; fi
    cat "${sections[@]}"
  } >"$work_dir/RESULTS.md"
  # The results beside the recipe are always the whole of those of its own settings.
  if [[ -z $config$model ]] && ((${#sections[@]} > last_stage)); then
    cp "$work_dir/RESULTS.md" "$recipe_dir/RESULTS.md"
  fi
  printf '[%3d:%02d] Results: %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$work_dir/RESULTS.md"
}
