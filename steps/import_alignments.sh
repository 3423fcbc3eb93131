#!/usr/bin/env bash
# In place of stages 4 to 6: reads TextGrid, CTM, .lbl or .seg files into exp/imported.
#
# Usage: steps/import_alignments.sh [--cmd CMD] WORK_DIR /ABSOLUTE/FOLDER
. "$(dirname "$0")/common.sh"

one_job import-alignments "${2:?give the folder of alignments}"
