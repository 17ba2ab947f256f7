#!/usr/bin/env bash
# Runs the demo on small pictures whose statistics are known, and on files that it must refuse.
set -uo pipefail

demo=$1
data=$(dirname "$0")/data
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0
failed=0

# expect STATUS PATTERN [ARGUMENT...]
expect() {
  local output status
  output=$("$demo" "$work/out" "${@:3}" 2>&1)
  status=$?
  if [[ $status == "$1" ]] && grep -Eq -- "$2" <<<"$output"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    printf 'FAIL demo %s: wanted status %s and /%s/, got %s:\n%s\n' "${*:3}" "$1" "$2" $status "$output"
  fi
}

expect 0 'test chart: 1920x1080, 3 channels of u8'
expect 0 'channel 0: mean 2000.000, deviation 1000.000' "$data/grey_16bit.png"
expect 0 'min 1000 at \(0, 0\), max 3000 at \(1, 0\)' "$data/grey_16bit.png"
expect 0 'channel 2: mean 140.000, deviation 110.000' "$data/rgb.png"
expect 0 'min 10, max 250' "$data/rgb.png"
expect 0 'channel 0: mean 100.000, deviation 0.000' "$data/flat.jpg"
expect 0 '  focus [0-9]*[1-9][0-9]*\.' "$data/rgb.png"
expect 0 '^The two tensors have the same bits'
# A flat picture is still flat once it has been through NV12 and the lens, and has no detail.
expect 0 '  focus 0.000' "$data/flat.jpg"
mv "$work/out/undistort.png" "$work/flat.png"
mv "$work/out/letterbox.png" "$work/boxed.png"
expect 0 'min 100, max 100$' "$work/flat.png"
expect 0 '640x640, 3 channels of u8' "$work/boxed.png"
expect 0 'min 100, max 1(00|14)$' "$work/boxed.png"
rm "$work/out/letterbox.png" && mkdir "$work/out/letterbox.png"
expect 1 'cannot write .*letterbox.png: Is a directory' "$work/flat.png"

expect 1 'absent.png.*No such file' "$work/absent.png"
expect 1 'Is a directory' "$work"
: >"$work/empty.png"
expect 1 'empty.png.*not a whole PNG or JPEG' "$work/empty.png"
for picture in rgb.png flat.jpg; do
  head -c -22 "$data/$picture" >"$work/$picture"
  expect 1 "$picture.*not a whole PNG or JPEG" "$work/$picture"
done

echo "$passed passed, $failed failed"
((failed == 0))
