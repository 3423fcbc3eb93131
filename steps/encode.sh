#!/usr/bin/env bash
# Before stage 7: writes the encoder's states to exp/encoded, if the classifier has one.
#
# Usage: steps/encode.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

if has_encoder; then many_jobs encode; fi
