#!/usr/bin/env bash
# Runs ./dev and the perf programs with every flag, on the least work that shows it is heeded.
# Usage, from an empty folder: commands.sh CHECKOUT
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
checkout=$1
dev=$checkout/dev

# says PATTERN COMMAND...
says() {
  local output
  output=$("${@:2}" 2>&1) && grep -qE -- "$1" <<<"$output" ||
    { echo "FAIL ${*:2}: wanted '$1' in: $output" && return 1; }
}

# These take minutes, and CI runs each as a stage of its own.
for command in peers test "test "{arm,gpu,sanitizers,tuning,package,python} arm-bundle lint; do
  grep -qE "\./dev $command( #.*)?$" "$checkout/.ci/run" || { echo "FAIL CI no longer runs ./dev $command" && exit 1; }
done
says 'lint \[--fix\]' "$dev" help # Running that would change the checkout.
says '^usage' "$dev" --help
says '^usage' "$dev" -h

says 'mean' "$dev" demo
says 'mean' "$dev" demo "$checkout/tests/data/rgb.png"
says 'x86_64.tar.gz is ready' "$dev" package
says 'aarch64.tar.gz is ready' "$dev" package arm
says 'gpu-bundle is ready' "$dev" gpu-bundle
says '^1 passed, 0 failed' "$dev" conformance "$here/cases" --op sum
says '^30 passed, 0 failed' "$dev" stress --cases 30 --first 7 --no-large
says '^1 passed, 0 failed' "$dev" stress --seed 5 --backend sse2

says '^integral, 64x48' "$dev" bench --family integral,normalize --size 64x48 --csv run.csv --chart run.svg
says '^integral,integral/u8/64x48,1,' cat run.csv
says 'normalize' cat run.svg
says '^sum/u8/c1/64x64 ' "$dev" bench --full --max-isa sse2 '--benchmark_filter=^sum/u8/c1/64x64' --csv=one.csv
says '^pool/alexnet_55x96/f32/channels_first/n1' "$checkout/build/host/perf/sylvite_perf" --benchmark_list_tests
says '--family' "$checkout/dist/gpu-bundle/sylvite_gpu_perf" --family stats --full --csv gpu.csv --help
says '^0 rows are only old, and 0 only new' "$dev" compare "$here/benchmark.csv" "$here/benchmark.csv"
says '^integral, 2 cases' "$dev" compare "$here/benchmark.csv" run.csv
"$dev" chart "$here/benchmark.csv" old.svg
says 'convolve' cat old.svg
"$dev" chart "$here/benchmark.csv" old.png
says PNG head -c 4 old.png

says 'thread_steps' "$dev" knobs
says 'task_kilopixels' "$dev" knobs 'remap*'
says 'reorder_u8' "$dev" tune reorder_u8.sse2 --export for_x86 --seconds 1
says 'reorder_u8' "$dev" tune reorder_u8.neon --export for_arm --arm --seconds 1
test -x for_x86/sylvite_tune -a -x for_arm/sylvite_tune
says 'on sum/u8/c1/640x480' "$dev" tune sum_c1_u8.sse2 --out mine.txt --size 640x480 --seconds 1 --threads 1 --keep 'task_*,registers'
says '^format 1' cat mine.txt
