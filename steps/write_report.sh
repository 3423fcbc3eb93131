#!/usr/bin/env bash
# Stage 12: writes results, RESULTS.md and the model folder.
#
# Usage: steps/write_report.sh [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job write-report
