#!/usr/bin/env bash
# Stage 5: searches each prompt's miscue grammar, and writes exp/alignments.
#
# Usage: steps/align.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

many_jobs align
