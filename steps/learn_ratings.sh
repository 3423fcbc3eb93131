#!/usr/bin/env bash
# Stage 10: trains the predictors, and writes out-of-fold scores to exp/scores.
#
# Usage: steps/learn_ratings.sh [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job learn-ratings
