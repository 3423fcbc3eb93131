# shellcheck shell=bash
# Where the environment is. Set CLAIRVOIX_ENV to use your own in place of .venv.
clairvoix_root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH="${CLAIRVOIX_ENV:-$clairvoix_root/.venv}/bin:$PATH"
export PYTHONPATH="$clairvoix_root/src${PYTHONPATH:+:$PYTHONPATH}"
export PYTHONUTF8=1

# NumPy's threads would only compete with torch's.
export OPENBLAS_NUM_THREADS=1
# Without these, glibc returns each large tensor to the system, and training waits on page faults.
export MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=1000000000
