# ./dev test and ./dev conformance.

qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

# on_emulator COMMAND...: runs it with the PTX emulator in place of the CUDA driver.
on_emulator() {
  LD_LIBRARY_PATH=$root/build/host/tests/ptx_emulator PTX_EMULATOR_STRICT=1 "$@"
}

# with_cuda COMMAND...: runs it on this machine's GPU, or else on the emulator.
with_cuda() {
  if nvidia-smi --list-gpus &>/dev/null; then "$@"; else on_emulator "$@"; fi
}

ctest_in() {
  ctest --test-dir "$root/build/$1" --verbose --no-tests=error --parallel "$(nproc)" "${@:2}"
}

run_tests() {
  case ${1,,} in
    x86)
      need_packages qemu-user # To hide processor features.
      build host
      ctest_in host --label-exclude cuda
      ;;
    sanitizers)
      build host sylvite_shared
      build asan sylvite_tests sylvite_concurrency_tests
      ASAN_OPTIONS=allocator_may_return_null=1 ctest_in asan --tests-regex '^(kernels|concurrency)$'
      build tsan sylvite_concurrency_tests
      # TSan cannot place its shadow memory among the addresses that newer kernels randomize.
      setarch -R ctest --test-dir "$root/build/tsan" --verbose --no-tests=error --tests-regex '^concurrency$'
      ;;
    tuning) test_tuning ;;
    package) test_package ;;
    python) test_python ;;
    compatibility) test_compatibility ;;
    arm)
      build arm
      ctest_in arm
      ;;
    gpu)
      need_wheels ptxas
      configure host "-DSYLVITE_PTXAS=$(ptxas_path)"
      build host sylvite_tests sylvite_custom_tests sylvite_pipeline_tests sylvite_ptx_emulator_tests
      ctest_in host --label-regex cuda
      step "Testing on this machine's GPU; with none, these show as skipped"
      "$root/build/host/tests/sylvite_tests" --gtest_brief=1 --only-cuda
      ;;
    *) fail "there are no tests called '$1'; see ./dev help" ;;
  esac
}

# stress_pipelines FIRST-LAST: on x86, CUDA and NEON. The builds then go back to their usual few.
stress_pipelines() {
  [[ $1 =~ ^[0-9]+-[0-9]+$ ]] || fail "--pipelines takes the first and last seeds, such as 1-200"
  local preset runner status=0
  for preset in host arm; do
    runner=(with_cuda)
    [[ $preset == host ]] || runner=("${qemu[@]}")
    [[ $preset == arm ]] || build host sylvite_ptx_emulator
    configure $preset "-DSYLVITE_RANDOM_PIPELINES=$1"
    locked "${compiling[@]}" cmake --build "$root/build/$preset" --parallel "$(nproc)" --target sylvite_pipeline_tests &&
      "${runner[@]}" "$root/build/$preset/tests/pipelines/sylvite_pipeline_tests" '--gtest_filter=*Random*' || status=1
    configure $preset -USYLVITE_RANDOM_PIPELINES
  done
  return $status
}

run_stress() {
  if [[ ${1:-} == --pipelines ]]; then
    no_arguments "${@:3}"
    stress_pipelines "${2:-}"
    return
  fi
  build host sylvite_stress sylvite_ptx_emulator
  with_cuda "$root/build/host/tests/sylvite_stress" "$@"
  (($# > 0)) || stress_pipelines 1-200
}

# Each build's runner tries every case, so a case that fails in any of them has failed.
run_conformance() {
  (($# > 0)) || fail "conformance needs a folder"
  local preset log runner failures="" total=0 failed
  for preset in host arm; do
    if [[ $preset == host ]]; then
      build host sylvite_conformance sylvite_ptx_emulator
      runner=(with_cuda)
    else
      build arm sylvite_conformance
      runner=("${qemu[@]}")
    fi
    runner+=("$root/build/$preset/tests/sylvite_conformance")
    step "Running the cases in build/$preset"
    log=$("${runner[@]}" "$@") || true
    [[ $log =~ ([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]] || fail "the $preset runner did not finish: $log"
    total=$((BASH_REMATCH[1] + BASH_REMATCH[2]))
    sed "s/^/$preset: /" <<<"$log"
    failures+=$(sed -n 's/^FAIL \([^\t]*\).*/\1/p' <<<"$log")$'\n'
  done
  failed=$(sort -u <<<"$failures" | grep -c .) || true
  echo "$((total - failed)) passed, $failed failed"
  ((failed == 0))
}
