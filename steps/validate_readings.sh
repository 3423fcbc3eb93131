#!/usr/bin/env bash
# Stage 6: trains the validator, prints its weights, and writes verdicts to exp/validation.
#
# Usage: steps/validate_readings.sh [--nj N] [--cmd CMD] WORK_DIR
. "$(dirname "$0")/common.sh"

one_job train-validator
many_jobs judge-readings
one_job count-verdicts
