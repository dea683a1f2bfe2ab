#!/usr/bin/env bash
# The test of namekeep_check_test. A report ends with its exit status.
set -euo pipefail
models=0 failed=0
while IFS= read -r report; do
  models=$((models + 1))
  [[ "$(tail -n 1 -- "$report")" != 0 ]] || continue
  failed=$((failed + 1))
  sed '$d' -- "$report"
done <'@INDEX@'
echo "Models that fail the check: $failed of $models"
((failed == 0))
