#!/usr/bin/env bash
# The manual's support grid must be what the descriptors say. Usage: support_grid_test.sh PROGRAM
set -euo pipefail
manual=$(dirname "$0")/../../docs/ops.md
diff <(sed -n '/^## Support grid/,/^## Rules/p' "$manual" | grep '^|') <("$1") ||
  { echo "FAIL docs/ops.md should have the lines marked >" && exit 1; }
