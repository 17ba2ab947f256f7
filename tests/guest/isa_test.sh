#!/usr/bin/env bash
# The AVX2 kernels do not run on a processor that lacks any feature that they may use. qemu has no
# AVX-512, so those levels are not tested. Usage: isa_test.sh PROBE
set -uo pipefail
command -v qemu-x86_64 >/dev/null || { echo "skipped: no qemu-x86_64" && exit 77; }
failed=0

for hidden in "" f16c abm movbe fma bmi2 bmi1,-bmi2; do
  wanted=${hidden:+sse2}
  got=$(qemu-x86_64 -cpu "max${hidden:+,-$hidden}" "$1" 2>&1)
  [[ $got == "${wanted:-avx2}"* ]] || { echo "FAIL without '$hidden': $got" && failed=1; }
done
exit $failed
