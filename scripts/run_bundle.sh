#!/usr/bin/env bash
# Runs a bundle's tests, conformance cases, compute-sanitizer and benchmarks, and says what it left
# out. The benchmarks' CSV files go to the current folder.
# Usage: run.sh [FOLDER_OF_CONFORMANCE_CASES]
set -uo pipefail

here=$(dirname "$(readlink -f "$0")")
passed=0
failed=0

stage() {
  echo "==> $1, after $SECONDS s"
  if "${@:2}"; then passed=$((passed + 1)); else failed=$((failed + 1)) && echo "FAIL $1"; fi
}

# on_every_core COMMAND...: runs a copy on each core, and a GoogleTest program then takes a share of
# its tests. Most of their time goes to the driver, which compiles each kernel on one thread.
on_every_core() {
  local shard jobs=() status=0
  for ((shard = 0; shard < cores; ++shard)); do
    GTEST_TOTAL_SHARDS=$cores GTEST_SHARD_INDEX=$shard "$@" &
    jobs+=($!)
  done
  for shard in "${jobs[@]}"; do wait "$shard" || status=1; done
  return $status
}

# sanitize TOOL: each core takes random calls of its own, which between them are of every op.
sanitize() {
  local calls=$((2000 / cores))
  compute-sanitizer --tool "$1" --error-exitcode 1 --report-api-errors no \
    "$here/sylvite_stress" --backend cuda --no-large --first $((GTEST_SHARD_INDEX * calls)) --cases $calls
}

cores=$(nproc)
export CUDA_CACHE_MAXSIZE=${CUDA_CACHE_MAXSIZE:-4000000000} # So that each kernel is compiled once.
# The GPU bundle has no CPU benchmarks, and is of no use without a GPU.
tests=(--gtest_brief=1)
[[ -x $here/sylvite_perf ]] || { export SYLVITE_REQUIRE_CUDA=1 && tests+=('--gtest_filter=*Cuda*:*cuda*'); }
has_gpu=false
"$here/sylvite_gpu_perf" --benchmark_list_tests >/dev/null 2>&1 && has_gpu=true

for program in "$here"/sylvite_*tests; do stage "${program##*/}" on_every_core "$program" "${tests[@]}"; done
if (($# > 0)); then
  stage conformance "$here/sylvite_conformance" "$@"
else
  echo "skipped conformance: no folder of cases was given"
fi

if $has_gpu && [[ -x $here/sylvite_cuda_camera ]]; then stage example "$here/sylvite_cuda_camera"; fi

if $has_gpu && command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck synccheck; do stage $tool on_every_core sanitize $tool; done
else
  echo "skipped compute-sanitizer: it needs a GPU and the CUDA Toolkit"
fi

[[ ! -x $here/sylvite_perf ]] || stage "CPU benchmarks" "$here/sylvite_perf" --csv cpu.csv
if $has_gpu; then
  stage "GPU benchmarks" "$here/sylvite_gpu_perf" --csv gpu.csv
else
  echo "skipped the GPU benchmarks: no GPU"
fi

echo "stages: $passed passed, $failed failed"
((failed == 0))
