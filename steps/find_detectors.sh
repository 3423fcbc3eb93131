#!/usr/bin/env bash
# Stage 8: finds the neurons that detect each phonetic feature, and lists them in exp/ncd.
#
# Usage: steps/find_detectors.sh [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job find-detectors
