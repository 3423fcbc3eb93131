#!/usr/bin/env bash
# Stage 9: writes each rated speaker's ANPS to exp/anps, and finds its healthy range.
#
# Usage: steps/score_features.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

many_jobs score-features
one_job find-healthy-ranges
