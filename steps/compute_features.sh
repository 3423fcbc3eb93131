#!/usr/bin/env bash
# Stage 3: writes 40 log-mel bands per frame to feats.
#
# Usage: steps/compute_features.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

many_jobs compute-features
