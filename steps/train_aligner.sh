#!/usr/bin/env bash
# Stage 4: trains the aligner on the healthy corpus, from a flat start.
#
# Usage: steps/train_aligner.sh [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job train-aligner
