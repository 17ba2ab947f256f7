#!/usr/bin/env bash
# Assembles every kernel's PTX for an H100 and a Jetson Orin, and fails on an error or a spill,
# or if a kernel that only streams its input has no 16-byte load.
# Usage: assemble_ptx.sh PTXAS FILE_OF_PATHS
set -euo pipefail

export PTXAS=$1
if [[ ! -x $PTXAS ]]; then
  echo "skipped: no ptxas"
  exit 77
fi

assemble() {
  local arch report
  for arch in sm_87 sm_90; do
    # The driver reads the code as a C string; ptxas wants it without the terminator.
    if ! report=$(tr -d '\0' <"$1" | "$PTXAS" -arch=$arch --warn-on-spills -Werror -o /dev/null - 2>&1); then
      printf '%s for %s:\n%s\n' "$1" $arch "$report"
      return 1
    fi
  done
  local access=ld widths='v2\.[bfu]64|v4\.[bfu]32'
  case ${1##*/sylvite_} in
    pipeline_motion* | pipeline_flat_field*) ;; # The others have windows or warps, or may have.
    remap* | convolve* | custom* | pipeline* | integral* | reorder* | *_scalar_*) return 0 ;;
    warp* | resize* | preprocess*) return 0 ;; # These gather.
    separable* | box* | mean_down* | least* | median* | histogram* | levels* | move*) return 0 ;; # A thread takes an element.
    yuv_to_rgb*) return 0 ;; # A thread takes four pixels, and loads their chroma by bytes.
    mix_channels_*_3_* | mix_channels_*_c3_[24]_* | select*_c3_* | reduce_down_[su]8* | reduce_down_[su]16*)
      widths='(v[24]\.)?b(32|64)|v[24]\.b16' ;; # A thread loads a few words: for 12 bytes of pixels, or four columns.
    mix_channels* | convert* | lookup* | magnitude*) access='(ld|st)' ;; # A thread moves 16 bytes of the wider type.
    pool_f32_*_small_windows*) ;;
    pool* | rescale_[su]8_f32* | rescale_[su]16_f32*) return 0 ;; # These load four elements.
  esac
  grep -aEq "$access\.global(\.nc)?\.($widths)" "$1" || { echo "$1 has no wide load" && return 1; }
}
export -f assemble

xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'assemble "$1"' - <"$2"
echo "$(wc -l <"$2") kernels assembled for sm_87 and sm_90 with no spills, and wide loads where they stream"
