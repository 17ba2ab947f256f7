#!/usr/bin/env bash
# Follows docs/pipelines.md from an empty folder, with each tarball. Usage: pipeline.sh TARBALL ARM_TARBALL
set -euo pipefail
source "$(dirname "$0")/blocks.sh"
mkdir pipeline && cd pipeline
mkdir "moved here" arm && tar -C "moved here" --strip-components=1 -xf "$1" && tar -C arm --strip-components=1 -xf "$2"
export SYLVITE="$PWD/moved here"
arm=$PWD/arm
mkdir app
block_with cpp cpp 'void define(' >app/changes.cpp
block_with cpp cpp custom/changes.h >app/inspect.cpp
block_with cmake cmake 'COMPONENTS pipelines' >app/CMakeLists.txt
commands=$(block_with sh sh build/inspect)
script=$(block_with python py 'from changes')
sharpen=$(block_with cmake cmake sylvite_add_kernel)
block_with cpp cpp custom/sharpen.h >app/sharpen.cpp
cd app

echo "==> The manual's pipeline, from the installed package"
started=$SECONDS
bash -ec "$commands" | tail -1 | grep -x '1 changed, where the slope is 30'
echo "it took $((SECONDS - started)) s"
PYTHONPATH=build python -c "$script"
if ldd build/inspect build/changes/_kernels.so | grep -i halide; then exit 1; fi

echo "==> A custom kernel, a tuning line and the report, from the same"
echo "$sharpen" >>CMakeLists.txt
cmake -B build -DSYLVITE_EXPLAIN_PIPELINES=ON "-DSYLVITE_KNOBS=pipeline_changes.avx2: vectors = 1;pipeline_other: steps = 1" 2>&1 |
  grep "'pipeline_other.*matches no pipeline"
cmake --build build --parallel 2 | grep '^changes: step 1 of 1 fuses abs_diff (line 11), .* writes marks, slope, area$'
grep -rq 'avx2.*vectors=1' build
build/sharpen_demo

echo "==> The four whole jobs of examples/, from the same"
cp -r "$checkout/examples" .
cmake -S examples -B jobs -G Ninja "-DCMAKE_PREFIX_PATH=$SYLVITE" -DWITH_PIPELINES=ON >/dev/null
cmake --build jobs --parallel 2 --target sylvite_{demo,inspect_scan,own_op,pyramid} >/dev/null
jobs/sylvite_demo "$PWD/pictures" | grep -x '  wrote pictures/letterbox.png'
jobs/sylvite_inspect_scan | grep '^reject: '
jobs/sylvite_own_op | grep -x 'the corrected means are 120, 120 and 120'
jobs/sylvite_pyramid | grep '^the shadow has '

echo "==> The manual's pipeline, for aarch64"
cmake -B for_arm "-DCMAKE_PREFIX_PATH=$arm" --toolchain "$checkout/cmake/aarch64-linux-gnu.cmake" >/dev/null
cmake --build for_arm --parallel 2 >/dev/null
qemu-aarch64 -L /usr/aarch64-linux-gnu for_arm/inspect | grep -x '1 changed, where the slope is 30'
qemu-aarch64 -L /usr/aarch64-linux-gnu for_arm/sharpen_demo
