#!/usr/bin/env bash
# Runs a bundle's tests, conformance cases, compute-sanitizer and benchmarks, and says what it left
# out. The benchmarks' CSV files go to the current folder.
# Usage: run.sh [FOLDER_OF_CONFORMANCE_CASES]
set -uo pipefail

here=$(dirname "$(readlink -f "$0")")
passed=0
failed=0

stage() {
  echo "==> $1"
  if "${@:2}"; then passed=$((passed + 1)); else failed=$((failed + 1)) && echo "FAIL $1"; fi
}

# The GPU bundle has no CPU benchmarks, and is of no use without a GPU.
[[ -x $here/sylvite_perf ]] || export SYLVITE_REQUIRE_CUDA=1
has_gpu=false
"$here/sylvite_gpu_perf" --benchmark_list_tests >/dev/null 2>&1 && has_gpu=true

stage tests "$here/sylvite_tests" --gtest_brief=1
if (($# > 0)); then
  stage conformance "$here/sylvite_conformance" "$@"
else
  echo "skipped conformance: no folder of cases was given"
fi

if $has_gpu && [[ -x $here/sylvite_cuda_camera ]]; then stage example "$here/sylvite_cuda_camera"; fi

if $has_gpu && command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck; do
    stage $tool compute-sanitizer --tool $tool --error-exitcode 1 --report-api-errors no \
      "$here/sylvite_tests" --gtest_brief=1 --gtest_filter='*SmallImages/cuda*'
  done
else
  echo "skipped compute-sanitizer: it needs a GPU and the CUDA Toolkit"
fi

[[ ! -x $here/sylvite_perf ]] || stage "CPU benchmarks" "$here/sylvite_perf" --csv cpu.csv
if $has_gpu; then
  stage "GPU benchmarks" "$here/sylvite_gpu_perf" --full --csv gpu.csv
else
  echo "skipped the GPU benchmarks: no GPU"
fi

echo "stages: $passed passed, $failed failed"
((failed == 0))
