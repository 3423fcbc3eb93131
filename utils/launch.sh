# shellcheck shell=bash

# launch CMD [JOB=1:N] LOG COMMAND...
# Runs jobs through a launcher, then shows the lines that their logs mark for the terminal.
launch() {
  local launcher array=() jobs=1 log words job
  read -ra launcher <<<"$1"
  shift
  if [[ $1 == JOB=1:* ]]; then
    array=("$1") jobs=${1#JOB=1:}
    shift
  fi
  log=$1 words=("${@:2}")
  if [[ ! ${launcher[0]} =~ (^|/)(run|slurm)\.py$ ]]; then
    # Such a job may start without CLAIRVOIX_ENV, and would then find another Python.
    words[0]=$(command -v "${words[0]}")
    refuse_shell_text "${launcher[0]}" "$log" "${words[@]}" || return
  fi
  "${launcher[@]}" ${array[@]+"${array[@]}"} "$log" "${words[@]}" || return
  for ((job = 1; job <= jobs; job++)); do
    if [[ -f ${log//JOB/$job} ]]; then sed -n 's/^>> /  /p' "${log//JOB/$job}"; fi
  done
}

# refuse_shell_text LAUNCHER WORD...
# Kaldi's launchers hand their words to a shell, which would split a path or run a part of it.
refuse_shell_text() {
  local word symbols='[][[:space:]"'\''`\\$;&|<>(){}*?]'
  for word in "${@:2}"; do
    if [[ $word =~ $symbols ]]; then
      echo "error: $1 may let a shell read '$word';" \
        "use a path without spaces or symbols, or utils/run.py or utils/slurm.py" >&2
      return 2
    fi
  done
}

# Whether the classifier of $work_dir has an encoder. Asking Python would cost a start at every run.
has_encoder() {
  grep -q '"encoder": {' "${work_dir:?}/config.json"
}
