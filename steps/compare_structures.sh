#!/usr/bin/env bash
# Stage 11: compares each rated speaker's structure with the reference, in exp/structure.
#
# Usage: steps/compare_structures.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job make-reference-structures
many_jobs compare-structures
