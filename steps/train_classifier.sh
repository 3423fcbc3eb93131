#!/usr/bin/env bash
# Stage 7: trains the phoneme CNN, tests it on the reference set, and runs it on the rated one.
#
# Usage: steps/train_classifier.sh [--train-cmd CMD] [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job train-classifier
one_job evaluate-classifier
many_jobs run-classifier
