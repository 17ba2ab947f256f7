#!/usr/bin/env bash
# The rules of docs/architecture.md that a search can check, first on planted faults and then on the
# checkout.
set -uo pipefail
checkout=$(dirname "$(readlink -f "$0")")/../..

# forbid RULE PATTERN FOLDER...: prints the lines of code, but not of comments, that match.
forbid() {
  grep -rnE --include='*.h' --include='*.cpp' "^([^/]|/[^/])*($2)" "${@:3}" | sed "s|^|$1: |"
}

faults() {
  local include='#include ["<](\.\./)*'
  forbid "generators/ may not include a schedule" "$include(schedules/|shells/|[a-z_]*(schedule|machine)\.h)" generators
  forbid "schedules/ may not include a shell" "${include}shells/" schedules
  forbid "neither may include the pipeline compiler" "${include}compiler/" generators schedules
  forbid "a definition may not include a loop" "${include}generators/(tiling|fast_paths)/" generators/{ops,pipeline}
  forbid "a stage kind may not include an op" "${include}generators/ops/" generators/pipeline
  forbid "generators/ may not read the target" '\bTarget\b|target\(|target_[a-z_]+\(|natural_vector_size' generators
  forbid "generators/ may not schedule" '\.(vectorize|parallel|unroll|compute_at|compute_root|gpu_[a-z]+)\(' generators
  forbid "a definition may not know of loops" '\b(lanes?|tiles?|pitch|stride\(\))\b' generators/ops
  forbid "passes belong in schedules/lowering/" 'add_custom_lowering_pass|public (Gpu)?Pass\b' \
    compiler generators shells schedules/{cpu,cuda,fused,nests}
}

cd "$(mktemp -d)" || exit
trap 'rm -rf "$planted"' EXIT
planted=$PWD
mkdir -p compiler generators/{ops,pipeline,fast_paths} shells schedules/{cpu,cuda,fused,nests}
printf '#include "schedules/knob.h"\nint n = target.natural_vector_size(t);\nf.vectorize(x);\n' >generators/fast_paths/a.cpp
printf '#include "generators/tiling/bordered.h"\nint lanes;\n// A Target in a comment is fine.\n' >generators/ops/a.h
printf '#include "generators/ops/a.h"\n' >generators/pipeline/a.h
printf '#include "shells/shell.h"\n#include "compiler/graph.h"\nclass A : public Pass {};\n' >schedules/cpu/a.cpp
found=$(faults | wc -l)
((found == 9)) || { echo "FAIL $found of the 9 planted faults were found" && exit 1; }

cd "$checkout" || exit
found=$(faults)
# Each function of a header in schedules/lowering/ asks for a pass, and so needs a test.
for pass in $(sed -n 's/^void \([a-z_0-9]*\)(.*/\1/p' schedules/lowering/*.h); do
  grep -qw "$pass" tests/lowering/*.cpp || found+=$'\n'"the pass $pass has no test in tests/lowering/"
done
[[ -z $found ]] || { echo "FAIL $found" && exit 1; }
