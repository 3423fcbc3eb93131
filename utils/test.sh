#!/usr/bin/env bash
# Runs the tests, after installing what they need. Any arguments go to pytest.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
if [[ -n ${CLAIRVOIX_ENV:-} ]]; then CLAIRVOIX_ENV=$(cd "$CLAIRVOIX_ENV" && pwd); fi
cd "$root"
utils/setup_env.sh --dev
. ./path.sh
exec python -m pytest "$@"
