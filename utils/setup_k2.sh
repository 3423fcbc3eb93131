#!/usr/bin/env bash
# Creates .venv-k2: Python 3.10, torch 1.13.1 and k2 1.23.4, for x86-64 Linux.
# Use it with `CLAIRVOIX_ENV=.venv-k2 ./run.sh`. docs/install.md covers k2 for a current torch.
#
# Usage: utils/setup_k2.sh [--python PYTHON3.10]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
python=
options=(python)
. "$root/utils/parse_options.sh"

wheel_sha256=1404589732fdb7f6f5bf62297a20dd73318b7b4f2e10dd52dc3d5b6669688a4c
env=$root/.venv-k2
[[ $(uname -sm) == "Linux x86_64" ]] || fail "this k2 is built for x86-64 Linux; see docs/install.md"
if cmp -s "$root/requirements-k2.txt" "$env/requirements-k2.txt"; then exit 0; fi

for candidate in "$python" python3.10 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.10.*/bin/python; do
  if [[ $("$candidate" --version 2>&1) == "Python 3.10."* ]]; then found=$candidate && break; fi
done
[[ -n ${found:-} ]] || fail "Python 3.10 was not found; install it, or name it with --python"

echo "Installing k2 into $env; this takes a few minutes, once."
"$found" -m venv "$env"
"$env/bin/python" -m pip install --quiet --requirement "$root/requirements-k2.txt" --editable "$root"
# The wheel's tags are malformed, so pip would choose another Python's binary, and refuses this one.
wheel=$env/k2-1.23.4-py3-none-any.whl
"$env/bin/python" "$root/utils/fetch_wheel.py" k2 k2-1.23.4-py3.10-none-any.whl "$wheel_sha256" "$wheel"
"$env/bin/python" -m pip install --quiet --no-deps "$wheel"
rm "$wheel"
"$env/bin/python" -c 'import k2'
cp "$root/requirements-k2.txt" "$env"
