#!/usr/bin/env bash
# Assembles every kernel's PTX for an H100 and a Jetson Orin, and fails on an error or a spill.
# Usage: assemble_ptx.sh PTXAS FILE_OF_PATHS
set -euo pipefail

export PTXAS=$1
if [[ ! -x $PTXAS ]]; then
  echo "skipped: no ptxas"
  exit 77
fi

assemble() {
  local arch report
  for arch in sm_87 sm_90; do
    # The driver reads the code as a C string; ptxas wants it without the terminator.
    if ! report=$(tr -d '\0' <"$1" | "$PTXAS" -arch=$arch --warn-on-spills -Werror -o /dev/null - 2>&1); then
      printf '%s for %s:\n%s\n' "$1" $arch "$report"
      return 1
    fi
  done
}
export -f assemble

xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'assemble "$1"' - <"$2"
echo "$(wc -l <"$2") kernels assembled for sm_87 and sm_90 with no spills"
