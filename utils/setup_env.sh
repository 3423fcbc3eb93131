#!/usr/bin/env bash
# Creates .venv from the pinned versions, or brings it up to date. With CLAIRVOIX_ENV set, it
# installs nothing and only checks that environment.
#
# Usage: utils/setup_env.sh [--dev]
#   --dev  also install the tools that test and lint
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dev=false
options=(dev)
. "$root/utils/parse_options.sh"

if [[ -n ${CLAIRVOIX_ENV:-} ]]; then
  [[ -x $CLAIRVOIX_ENV/bin/python ]] || fail "CLAIRVOIX_ENV is $CLAIRVOIX_ENV, which has no bin/python"
  exit 0
fi

cd "$root"
lists=(requirements.txt)
if $dev; then lists+=(requirements-dev.txt); fi
for list in "${lists[@]}"; do
  # A copy of the list marks a finished install, so a changed or interrupted one is redone.
  if cmp -s "$list" ".venv/$list"; then continue; fi
  if [[ ! -x .venv/bin/pip ]]; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
      fail "python3 must be 3.11 or later; or set CLAIRVOIX_ENV to an environment of your own"
    python3 -m venv .venv
  fi
  echo "Installing $list into .venv; this takes a few minutes, once."
  if ! .venv/bin/python -m pip install --requirement "$list" --editable . >.venv/install.log 2>&1; then
    tail -n 15 .venv/install.log >&2
    fail "the install failed; its log is $root/.venv/install.log"
  fi
  cp "$list" ".venv/$list"
done
