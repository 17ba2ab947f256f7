#!/usr/bin/env bash
# Builds this folder's project from source, and sets every CMake option.
# Usage, from an empty folder: cmake_options.sh CHECKOUT, whose host preset has been built.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
checkout=$1

# CMake only warns of an option that nothing reads.
configure() {
  local log
  log=$(cmake -G Ninja "-DSYLVITE_GENERATOR_DIR=$checkout/build/host/generators" "$@" 2>&1) &&
    [[ $log != *"were not used by the project"* ]] || { echo "$log" && return 1; }
}

configure -S "$here" -B baked "-DSYLVITE_SOURCE=$checkout" -DSYLVITE_CPU=ON -DSYLVITE_CUDA=OFF \
  "-DSYLVITE_FAMILIES=convolve;pool" "-DSYLVITE_TYPES=u8;f32" -DSYLVITE_ISAS=avx2 \
  "-DSYLVITE_KERNELS=pool_f32_max*;pool_max_2x2_f32*;pool_u8_average*" \
  "-DSYLVITE_TUNING=$here/tuning.txt" "-DSYLVITE_KNOBS=pool_*: task_kib = 128;*.cuda: warps = 2"
cmake --build baked >/dev/null
ctest --test-dir baked --output-on-failure --no-tests=error

configure -S "$checkout" -B parts -DSYLVITE_BUILD_TESTS=ON -DSYLVITE_BUILD_PERF=ON \
  -DSYLVITE_BUILD_EXAMPLES=ON -DSYLVITE_BUILD_PYTHON=OFF "-DSYLVITE_PEERS_DIR=$checkout/.peers" \
  "-DSYLVITE_OBJECT_DIR=$checkout/build/host/kernels" \
  "-DSYLVITE_FAMILIES=stats;reduce;normalize;integral;remap;convolve;pool" \
  "-DSYLVITE_TYPES=u8;s8;u16;s16;u32;s32;f16;f32;f64" "-DSYLVITE_ISAS=avx2;avx512;avx512_vnni;neon_dot"
for target in sylvite_{tests,conformance,stress,perf,gpu_perf,tune,demo}; do
  ninja -C parts -t query "$target" >/dev/null
done
ninja -C "$checkout/build/host" -t query sylvite_generators >/dev/null
