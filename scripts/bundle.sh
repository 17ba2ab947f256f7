# Bundles: the tests and benchmarks, for a machine with neither Halide nor a network.

# bundle NAME PRESET STRIP PROGRAM...
bundle() {
  local folder=$root/dist/$1 build_dir=$root/build/$2 strip=$3 program library
  rm -rf "$folder"
  mkdir -p "$folder"
  for program in tests/support/libsylvite_shared.so "${@:4}"; do
    "$strip" -o "$folder/${program##*/}" "$build_dir/$program"
  done
  library=$(sed -n 's/^SYLVITE_BENCHMARK_LIBRARY:[A-Z]*=//p' "$build_dir/CMakeCache.txt")
  cp -L "$library" "$folder/$(objdump -p "$library" | awk '$1 == "SONAME" {print $2}')"
  cp "$root/scripts/run_bundle.sh" "$folder/run.sh"
  step "dist/$1 is ready ($(du -sh "$folder" | cut -f1)): copy it over, and run its run.sh"
}

make_gpu_bundle() {
  build host all sylvite_gpu_perf sylvite_stress
  local programs=(tests/sylvite_{tests,conformance,stress} tests/pipelines/sylvite_pipeline_tests
    tests/custom/sylvite_custom_tests perf/sylvite_gpu_perf)
  [[ ! -e $root/build/host/examples/sylvite_cuda_camera ]] || programs+=(examples/sylvite_cuda_camera)
  bundle gpu-bundle host strip "${programs[@]}"
}

build_arm_perf() {
  local sysroot=$root/build/arm-packages
  fetch_arm_packages "$sysroot" libbenchmark-dev
  configure arm -DSYLVITE_BUILD_PERF=ON "-DSYLVITE_BENCHMARK_INCLUDE_DIR=$sysroot/usr/include" \
    "-DSYLVITE_BENCHMARK_LIBRARY=$sysroot/usr/lib/aarch64-linux-gnu/libbenchmark.so"
  build arm "$@"
}

make_arm_bundle() {
  build_arm_perf sylvite_tests sylvite_conformance sylvite_stress sylvite_perf sylvite_gpu_perf
  bundle arm-bundle arm aarch64-linux-gnu-strip tests/sylvite_{tests,conformance,stress} \
    perf/sylvite_{perf,gpu_perf}
}
