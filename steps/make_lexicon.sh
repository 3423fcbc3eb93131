#!/usr/bin/env bash
# Stage 2: writes each prompt's words and pronunciations to data/prompts and data/lang.
#
# Usage: steps/make_lexicon.sh [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job make-lexicon
