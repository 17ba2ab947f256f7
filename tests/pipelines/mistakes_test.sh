#!/usr/bin/env bash
# Each mistake of mistaken_definitions.cpp stops the build with its line, and a cut is reported.
# Usage: mistakes_test.sh PROGRAM
set -uo pipefail
source=$(dirname "$(readlink -f "$0")")/mistaken_definitions.cpp
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
failed=0 count=0

# expect STATUS OUTPUT TEXT
expect() {
  [[ $1 == "$2" && $3 == *"$4"* ]] && return
  echo "FAIL wanted status $2 and '$4', but got $1 and: $3"
  failed=1
}

while IFS=: read -r line text; do
  [[ $text =~ case\ ([0-9]+):.*\ //\ (.*) ]]
  output=$("$1" --describe wrong "$folder" "mistake=${BASH_REMATCH[1]}" 0 2>&1)
  expect $? 1 "$output" "mistaken_definitions.cpp:$line: error: ${BASH_REMATCH[2]}"
  ((++count))
done < <(grep -n '^    case ' "$source")
expect "$(ls "$folder")" "" "$((count > 20))" 1

line=$(grep -n '^    default' "$source" | cut -d: -f1)
output=$("$1" --describe right "$folder" mistake=0 1 2>&1)
status=$?
for text in "cpp:$line: note: right is cut at remap: it may read any pixel" "is cut at normalize: it needs" \
  "is cut at remap: two passes need it" "fuses convolve (line $line); reads gray; writes copy2, the result of convolve" \
  "fuses normalize (line $line); reads the result of remap; writes flat"; do
  expect $status 0 "$output" "$text"
done
exit $failed
