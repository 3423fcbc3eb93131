# shellcheck shell=bash disable=SC2154
# Source this to turn `--some-name value` into $some_name, for each name in the array $options.
# An option whose default is true or false needs no value. The other arguments stay in "$@".

fail() {
  echo "error: $*" >&2
  exit 2
}

# The script's opening comment, then any text in $more_help.
print_help() {
  awk 'NR > 1 && !/^#/ { exit } NR > 1 { sub(/^# ?/, ""); print }' "$0"
  printf '%s' "${more_help:-}"
}

nearest_option() {
  python3 -c 'import difflib, sys
names = ["--" + name.replace("_", "-") for name in sys.argv[2:]]
print(*difflib.get_close_matches(sys.argv[1], names, 1))' "$1" help "${options[@]}"
}

while [[ ${1:-} == -* ]]; do
  option=${1%%=*}
  name=${option#--}
  name=${name//-/_}
  if [[ $option == --help || $option == -h ]]; then
    print_help
    exit 0
  elif [[ " ${options[*]} " != *" $name "* ]]; then
    nearest=$(nearest_option "$option")
    fail "unknown option $option; ${nearest:+did you mean $nearest? }see --help"
  elif [[ $1 == *=* ]]; then
    value=${1#*=}
  elif [[ ${!name} =~ ^(true|false)$ && ! ${2:-} =~ ^(true|false)$ ]]; then
    value=true
  elif [[ $# -lt 2 || $2 == --* ]]; then
    fail "$option needs a value"
  else
    value=$2
    shift
  fi
  shift
  # An unset variable in a user's script must not quietly select the default.
  [[ -n $value ]] || fail "$option needs a value"
  if [[ ${!name} =~ ^(true|false)$ && ! $value =~ ^(true|false)$ ]]; then
    fail "$option is true or false, not '$value'"
  elif [[ ${!name} =~ ^[0-9]+$ && ! $value =~ ^(0|[1-9][0-9]*)$ ]]; then
    fail "$option is a whole number, not '$value'"
  fi
  printf -v "$name" '%s' "$value"
done
