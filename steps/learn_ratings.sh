#!/usr/bin/env bash
# Stage 10: trains the predictors, and writes out-of-fold scores to exp/scores.
#
# Usage: steps/learn_ratings.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

many_jobs make-wrong-words
many_jobs train-members
one_job calibrate
many_jobs score
