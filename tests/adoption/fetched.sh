#!/usr/bin/env bash
# Builds the manual's FetchContent project from this checkout's last commit, with no Halide at hand.
set -euo pipefail
source "$(dirname "$0")/blocks.sh"
mkdir fetched && cd fetched

echo "==> FetchContent, a tuning file, a custom kernel and a pipeline"
block_with cmake cmake FetchContent_Declare >CMakeLists.txt
block_with cmake cmake sylvite_add_kernel >>CMakeLists.txt
block_with cpp cpp mean_std_dev >main.cpp
block_with cpp cpp custom/sharpen.h >sharpen.cpp
block_with cpp cpp 'void define(' >changes.cpp
block_with cpp cpp custom/changes.h >inspect.cpp
block_with cmake cmake 'COMPONENTS pipelines' | sed -n '/^sylvite_add_pipeline/,$s/ PYTHON)/)/;/^sylvite_add_pipeline/,$p' >>CMakeLists.txt
block_with text txt 'format 1' >tuning.txt
cat >>CMakeLists.txt <<END
add_executable(left_out EXCLUDE_FROM_ALL "$checkout/tests/adoption/left_out.cpp")
target_link_libraries(left_out PRIVATE sylvite::stats sylvite::reduce)
END
git clone --quiet --bare "$checkout" origin.git
git -C origin.git branch --force main "$(git -C "$checkout" rev-parse HEAD)"
cmake -B build -G Ninja -DSYLVITE_URL="file://$PWD/origin.git" -DSYLVITE_FAMILIES=stats -DSYLVITE_TYPES=u8 \
  -DSYLVITE_ISAS=avx2 -DSYLVITE_CUDA=OFF -DSYLVITE_TUNING=tuning.txt \
  "-DCMAKE_IGNORE_PREFIX_PATH=$checkout/.venv" | grep 'Installing halide'
cmake --build build >/dev/null
build/app
build/sharpen_demo
build/inspect
built=$(find build -name 'libsylvite_*.a' -not -name '*compiler*' -printf '%f\n' | sort | xargs)
echo "built $built"
# The custom kernel links convolve, whose fast paths link the wrappers of the filters.
[[ $built == "libsylvite_convolve.a libsylvite_core.a libsylvite_filters.a libsylvite_stats.a" ]]

echo "==> A changed line regenerates only its kernel"
echo 'sum_u8.avx2: task_kib = 512' >>tuning.txt
regenerated=$(cmake --build build | grep -o 'Generating [a-z0-9_]*\.[a-z0-9]*')
echo "$regenerated"
[[ $regenerated == "Generating sum_u8.avx2" ]]

cmake --build build --target left_out >/dev/null
build/left_out
