#!/usr/bin/env bash
# What must be caught when a program or a kernel is built.
# Usage: build_checks_test.sh CHECKOUT COMPILER OBJDUMP
set -uo pipefail
checkout=$1 compiler=$2 objdump=$3
cd "$(mktemp -d)" || exit
trap 'rm -rf "$PWD"' EXIT
failed=0

# warnings_for EXPRESSION, which must compile.
warnings_for() {
  printf '#include <sylvite/image.h>\nusing sylvite::Image;\nauto f(Image& kept) { return %s; }\n' "$1" |
    "$compiler" -std=c++17 -fsyntax-only "-I$checkout/runtime/include" -x c++ - 2>&1 || echo "does not compile"
}

said=$(warnings_for 'Image::allocate(sylvite::Type::u8, {1, 1}).value().view()')
[[ $said == *"outlives its Image"* && $said != *"does not compile" ]] ||
  { echo "FAIL the view of a temporary: $said" && failed=1; }
said=$(warnings_for 'kept.view()')
[[ -z $said ]] || { echo "FAIL the view of a variable: $said" && failed=1; }

echo 'void use(char*); void big() { char tile[300 << 10]; use(tile); }' |
  "$compiler" -O1 -fno-stack-clash-protection -c -x c++ - -o sylvite_big_sse2.o && ar rc big.a sylvite_big_sse2.o
check=(sh "$checkout/cmake/check_stack.sh" "$objdump" big.a)
"${check[@]}" 301 || { echo "FAIL a frame within the limit" && failed=1; }
said=$("${check[@]}" 299) && said=passed
[[ $said == *"big_sse2 takes 30"?" KiB"* ]] || { echo "FAIL a frame past the limit: $said" && failed=1; }

echo 'extern "C" void* sylvite_halide_host_copy_malloc(); void* grow() { return sylvite_halide_host_copy_malloc(); }' |
  "$compiler" -O1 -c -x c++ - -o sylvite_heap_sse2.o && ar rc big.a sylvite_heap_sse2.o
said=$("${check[@]}" 301) && said=passed
[[ $said == *"heap_sse2 would use the heap"* ]] || { echo "FAIL a kernel that allocates: $said" && failed=1; }
exit $failed
