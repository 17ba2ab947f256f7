#!/usr/bin/env bash
# Uses the tarball as someone with only a compiler would. Usage: installed.sh TARBALL
set -euo pipefail
source "$(dirname "$0")/blocks.sh"
mkdir installed && cd installed
mkdir "moved here" && tar -C "moved here" --strip-components=1 -xf "$1"
prefix="$PWD/moved here"

echo "==> The examples, as a project of their own"
cp -r "$checkout/examples" .
cmake -S examples -B examples/build "-DCMAKE_PREFIX_PATH=$prefix" | grep 'Leaving out'
cmake --build examples/build --parallel 2 >/dev/null
examples/build/sylvite_pyramid | grep '^1x1x1: '

echo "==> The manual's CMake project"
mkdir app
block_with cmake cmake 'find_package(sylvite REQUIRED)' >app/CMakeLists.txt
block_with cpp cpp 'mean_std_dev' >app/main.cpp
cmake -S app -B app/build "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
cmake --build app/build >/dev/null
app/build/app

echo "==> The manual's C++, through pkg-config"
mv "$prefix" plain
read -ra flags < <(PKG_CONFIG_PATH=plain/lib/pkgconfig pkg-config --cflags --libs sylvite)
run_program() {
  g++ -std=c++20 -Wall -Wextra -Werror -Wno-missing-field-initializers "$@" "${flags[@]}" -o program
  ./program
}
for program in $(write_blocks cpp cpp); do
  if ! grep -q '^#include' "$program"; then
    echo "{ $(cat "$program")"$'\n}' >>calls.inc
  elif ! grep -qE 'sylvite/(custom/|pipeline.h)' "$program"; then # pipeline.sh builds those.
    run_program "$program"
  fi
done
block_with cpp cpp '// The calls go here.' | sed 's|// The calls go here.|#include "calls.inc"|' >calls.cpp
run_program calls.cpp -Wno-unused
for op in $(sed -n '/^## Support grid/,/^## Rules/s/^| `\([a-z_]*\)`.*/\1/p' "$checkout/docs/ops.md"); do
  grep -q "sv::$op(" calls.inc || { echo "the manual has no call of $op" && exit 1; }
done

echo "==> A program that calls only sum, and the same as a shared object"
g++ -std=c++17 -fno-exceptions -O2 "$checkout/tests/adoption/only_sum.cpp" "${flags[@]}" -o only_sum
g++ -std=c++17 -shared -fPIC -Wl,--no-undefined "$checkout/tests/adoption/only_sum.cpp" "${flags[@]}" -o only_sum.so
./only_sum
if nm only_sum | grep -E 'sylvite_(remap|pool|convolve)'; then exit 1; fi
strip only_sum
bytes=$(stat -c %s only_sum)
echo "it has $bytes bytes"
((bytes < 1500000))

echo "==> The whole CPU library"
for library in plain/lib/*.a; do ar t "$library" | sed -n '/_cuda\.o$/p' | xargs -r ar d "$library"; done
bytes=$(cat plain/lib/*.a | wc -c)
echo "it has $bytes bytes"
((bytes < 30000000))
