# shellcheck shell=bash

# launch CMD [JOB=1:N] LOG COMMAND...
# Runs jobs through a launcher, then shows the lines that their logs mark for the terminal.
launch() {
  local launcher jobs=1 log=$2 job
  read -ra launcher <<<"$1"
  if [[ $2 == JOB=1:* ]]; then jobs=${2#JOB=1:} log=$3; fi
  "${launcher[@]}" "${@:2}"
  for ((job = 1; job <= jobs; job++)); do
    if [[ -f ${log//JOB/$job} ]]; then sed -n 's/^>> /  /p' "${log//JOB/$job}"; fi
  done
}
