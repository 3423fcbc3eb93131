#!/usr/bin/env bash
# Stage 7: trains the phoneme classifier, and tests it on the reference set.
#
# Usage: steps/train_classifier.sh [--ngpu N] [--train-cmd CMD] [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

if grep -q '"encoder": {' "$work_dir/config.json"; then many_jobs encode; fi
spread_job train-classifier
one_job evaluate-classifier
