# shellcheck shell=bash disable=SC2034,SC2154
# The options of every run.sh. A recipe sets $root, $recipe_dir and $recipe_options, then sources this.

more_help="
Options of every recipe:
  --stage N         start at stage N (default: 0)
  --stop-stage N    stop after stage N (default: 12)
  --nj N            parallel jobs (default: one per core, up to 8)
  --cmd CMD         the job launcher, in place of those in cmd.sh
  --config FILE     YAML whose settings replace those in the recipe's conf/recipe.yaml
  --work-dir DIR    where everything is written (default: work, beside run.sh)
  --alignments DIR  your own phone alignments, used from stage 7 on
  --init-model DIR  start from this model folder; 'english' is the shipped one
  --train WHAT      with --init-model: all (the default), reference or scorer
  --ngpu N          train the classifier in N processes, a GPU each (default: 1)
  --fresh           run the stages again even where their results still hold
  --note TEXT       a remark to print at the top of RESULTS.md
  --help

Stages: 0 corpora, 1 manifests, 2 lexicon, 3 features, 4 aligner, 5 alignments, 6 validation,
7 classifier, 8 detectors, 9 ANPS, 10 scores, 11 structures, 12 report and model folder.

The first run creates .venv. To use your own environment, set CLAIRVOIX_ENV to its folder.
"
stage=0
stop_stage=12
nj=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
if ((nj > 8)); then nj=8; fi # Each job holds a copy of torch.
cmd=
config=
work_dir=$recipe_dir/work
alignments=
init_model=
train=all
ngpu=1
fresh=false
note=
options=(stage stop_stage nj cmd config work_dir alignments init_model train ngpu fresh note)
options+=(${recipe_options[@]+"${recipe_options[@]}"})
. "$root/utils/parse_options.sh"

[[ $# -eq 0 ]] || fail "unexpected argument '$1'; see --help"
((nj > 0)) || fail "--nj must be at least 1"
[[ $train == all || -n $init_model ]] || fail "--train needs --init-model"
((stage <= 12)) || fail "the last stage is 12"
((stage <= stop_stage)) || fail "--stop-stage $stop_stage comes before --stage $stage"

# Jobs start in $root, where Kaldi's launchers look for path.sh, so paths must not be relative.
absolute() {
  if [[ -z $1 || $1 == /* ]]; then printf '%s' "$1"; else printf '%s' "$PWD/$1"; fi
}
config=$(absolute "$config")
work_dir=$(absolute "$work_dir")
alignments=$(absolute "$alignments")
if [[ $init_model != english || -d $init_model ]]; then init_model=$(absolute "$init_model"); fi
if [[ -n ${CLAIRVOIX_ENV:-} ]]; then CLAIRVOIX_ENV=$(absolute "$CLAIRVOIX_ENV"); fi
if [[ ${cmd%% *} == */* && -x ${cmd%% *} && $PWD != "$root" ]]; then cmd=$(absolute "$cmd"); fi
[[ $work_dir != *JOB* ]] || fail "launchers replace the word JOB, so --work-dir must not contain it"

configs=(--config "$recipe_dir/conf/recipe.yaml")
corpora=()
corpus_options=()
# add_corpus NAME FOLDER: passes on a corpus's folder, if the user gave one.
add_corpus() {
  if [[ -n $2 ]]; then corpora+=(--corpus "$1" "$(absolute "$2")"); fi
}
