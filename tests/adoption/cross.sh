#!/usr/bin/env bash
# Cross-builds the examples against the aarch64 tarball, and runs one. Usage: cross.sh TARBALL
set -euo pipefail
source "$(dirname "$0")/blocks.sh"
mkdir cross && cd cross
tar --strip-components=1 -xf "$1"

echo "==> The examples, for aarch64"
cmake -S "$checkout/examples" -B build "-DCMAKE_PREFIX_PATH=$PWD" --toolchain "$checkout/cmake/aarch64-linux-gnu.cmake" >/dev/null
cmake --build build --parallel 2 >/dev/null
qemu-aarch64 -L /usr/aarch64-linux-gnu build/sylvite_own_threads | grep '^the sum is 6220800'
