#!/usr/bin/env bash
# Reads tuning files as people save and mistype them. Usage: files_test.sh CMAKE
set -uo pipefail
cmake=$1
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0

settings_in() {
  "$cmake" "-DFILE=$1" "-DID=$2" -P "$here/read.cmake" 2>&1
}

# expect NAME TEXT WANTED [ID]: the file TEXT gives WANTED for ID or sum_u8.avx2, or an error that holds it.
expect() {
  printf "$2" >"$work/t.txt"
  local got
  got=$(settings_in "$work/t.txt" "${4:-sum_u8.avx2}")
  [[ $got == *"$3"* ]] || { echo "FAIL $1: wanted '$3' in: $got" && failed=1; }
}

both='[registers=4;task_kib=64]'
expect clean 'format 1\nsum_u8.avx2: registers = 4, task_kib = 64\n' "$both"
expect windows '\xef\xbb\xbfformat 1\r\n\r\nsum_u8.avx2: registers = 4, task_kib = 64\r\n' "$both"
expect old_mac 'format 1\rsum_u8: registers = 4\rsum_u8: task_kib = 64' "$both"
expect untidy '# a; [b \\\n\n  FORMAT\t1 \n\tSum_U8 . AVX2 :Registers=+04 ,\xc2\xa0task_kib =64, # c\n' "$both"
expect last_wins 'format 1\n*: task_kib = 32\nsum_?8.avx*: registers = 4, task_kib = 64\n' "$both"
expect other_isa 'format 1\nsum_u8.neon: registers = 4\n' '[]'
expect empty '' '[]'
expect renamed 'format 1\nsum_u8: accumulators = 4, task_kib = 64\n' "$both"
expect gone 'format 1\nsum_u8: unroll = 4\n' "t.txt:2: 'unroll' is retired, and has no effect"
expect gone_kernel 'format 1\nsum_u64: registers = 2\nsum_u8: registers = 4, task_kib = 64\n' "$both"

expect former_kernel 'format 1\npool_f32_max_pixels2.avx2: rows = 3\n' '[result_vectors=3]' pool_f32_max_small_windows_stride2.avx2
expect former_glob 'format 1\npool_*_single?: warps = 2\n' '[warps=2]' pool_u8_max_unaligned_stride1.cuda
expect former_on_cuda 'format 1\nconvolve_u16_full: groups = 2\n' '[groups=2]' convolve_u16.cuda
expect former_factors 'format 1\nconvolve_u16_separable.cuda: groups = 2\n' '[groups=2]' convolve_u16.cuda
expect knob_still_there 'format 1\n*.avx2: rows = 3\n' '[rows=3]' convolve_direct_u8_5.avx2
expect former_knob 'format 1\nremap_u8_any_*: task_kilopixels = 9\n' '[task_kiloelements=9]' remap_u8_nearest.sse2
expect former_knob_stays_there 'format 1\n*: task_kilopixels = 9\n' '[]' rescale_u8_same.sse2
expect lost_knob 'format 1\nremap_u8_any_nearest: prefetch_rows = 4\n' "t.txt:2: 'prefetch_rows' is retired, and has no effect"

expect knob 'format 1\n\nsum_u8: regsters = 4\n' "t.txt:3: no kernel here has a knob 'regsters'; the nearest is 'registers'"
expect kernel 'format 1\nsqr_summ_u8: registers = 4\n' "t.txt:2: 'sqr_summ_u8' matches no kernel; the nearest is 'sqr_sum_u8'"
expect isa 'format 1\nsum_u8.avx51: registers = 4\n' "the nearest is 'sum_u8.avx512'"
expect high 'format 1\nsum_u8.avx2: registers = 17\n' 't.txt:2: registers is 17; for sum_u8.avx2 it must be 0 to 16'
expect negative 'format 1\nsum_u8: registers = -1\n' 'it must be 0 to 16'
expect fraction 'format 1\nsum_u8: registers = 2.5\n' "registers is '2.5', which is not a whole number"
expect no_colon 'format 1\nsum_u8 registers = 4\n' 't.txt:2: '"'sum_u8 registers = 4' is not PATTERN:"
expect no_comma 'format 1\nsum_u8: registers = 4 task_kib = 64\n' 'is not KNOB = NUMBER'
expect semicolon 'format 1\nsum_u8: registers = 4; task_kib = 64\n' "t.txt:2: ';' has no meaning here"
expect no_format 'sum_u8: registers = 4\n' "t.txt:1: the line 'format 1' must come before"
expect newer 'format 2\n' 'the file is in format 2; this release reads format 1'
expect utf16 '\xff\xfef\0o\0' 'the file is UTF-16'
expect unmarked_utf16 '#\0\n\0f\0o\0' 'the file has a NUL byte'
expect late_nul 'format 1\n# \0\nsum_u8: registers = 4\n' 'the file has a NUL byte'

stored=$(settings_in "$here/../compatibility/f0aec2b/tuning.txt" remap_u8_c1_bilinear.avx2)
[[ $stored == *'[prefetch_interval=64;prefetch_pixels=4096;prefetch_rows=64;task_kilopixels=16384]' ]] ||
  { echo "FAIL the file of release f0aec2b no longer opens: $stored" && failed=1; }
exit $failed
