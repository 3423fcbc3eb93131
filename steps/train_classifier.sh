#!/usr/bin/env bash
# Stage 7: trains the phoneme classifier, and tests it on the reference set.
#
# Usage: steps/train_classifier.sh [--ngpu N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

spread_job train-classifier
one_job evaluate-classifier
