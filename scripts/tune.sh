# ./dev tune.

# run_tuner PRESET FOLDER TUNING_FILE PATTERNS [FLAG...]: for the kernels of that preset's build.
run_tuner() {
  local folder=$2 processor=x86_64 prefix=""
  [[ $1 != arm ]] || processor=aarch64 prefix=aarch64-linux-gnu-
  mkdir -p "$folder"
  cmake "-DPATTERNS=$4" -DPROCESSOR=$processor "-DOUT=$folder/kernels.json" "-DSYLVITE_TUNING=$3" \
    -P "$root/cmake/describe_kernels.cmake" || exit 2
  "$root/build/host/perf/tuner/sylvite_tune" --folder "$folder" --generators "$root/build/host/generators" \
    --renames "$root/cmake/halide_symbols.txt" --objcopy "${prefix}objcopy" --linker "${prefix}gcc" "${@:5}"
}

run_tune() {
  local patterns=() flags=() out="" export="" preset=host incumbent=""
  while (($# > 0)); do
    case $1 in
      --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
      --arm) preset=arm && shift && continue ;;
      --out) out=${2:-} ;;
      --export) export=${2:-} ;;
      --size | --seconds | --threads | --keep) flags+=("$1" "${2:-}") ;;
      -*) fail "tune has no option $1; see ./dev help" ;;
      *) patterns+=("$1") && shift && continue ;;
    esac
    shift 2 || fail "$1 needs a value"
  done
  ((${#patterns[@]} > 0)) || fail "tune needs a pattern, such as 'convolve*'; ./dev knobs lists the kernels"
  [[ -n $out$export ]] || fail "tune needs --out FILE, or --export FOLDER"
  [[ $preset == host || -n $export ]] || fail "--arm needs --export FOLDER"
  [[ ! -f $out ]] || incumbent=$(readlink -f "$out")
  local joined
  joined=$(IFS=';' && echo "${patterns[*]}")

  build host sylvite_tune sylvite_generators
  if [[ -z $export ]]; then
    local folder
    folder=$(mktemp -d "$root/build/tune.XXXXXX")
    trap "rm -rf '$folder'" EXIT
    run_tuner host "$folder" "$incumbent" "$joined" --out "$out" "${flags[@]}"
    step "Build with -DSYLVITE_TUNING=$(readlink -f "$out")"
    return
  fi
  [[ $preset == host ]] || build_arm_perf sylvite_tune
  run_tuner $preset "$export" "$incumbent" "$joined" --build-only "${flags[@]}"
  cp "$root/build/$preset/perf/tuner/sylvite_tune" "$export/"
  step "Copy $export to the other machine, and there run its sylvite_tune --out FILE"
}

# One kernel of each schedule and form, at its knobs' extremes, and then a short search.
test_tuning() {
  local folder=$root/build/tuning-test
  rm -rf "$folder"
  build host sylvite_tune sylvite_generators sylvite_ptx_emulator
  run_tuner host "$folder/cpu" "" "$(echo {sum_u8,min_max_loc_f32_masked,reduce_along_u16,reduce_short_rows_c1_f32,reduce_down_u8,rescale_u16_same,\
integral_to_u32_u8,remap_u8_c3_bilinear,convolve_f32,convolve_tiled_u16_separable,convolve_direct_u8_5,\
pool_f32_max_small_windows_stride2,pool_u16_average,pool_s8_max_tiles_stride2,pool_u8_max_pairs}.avx2 reorder_u8.sse2 | tr ' ' ';')" --check-extremes
  on_emulator run_tuner host "$folder/gpu" "" "$(echo {sum_u8,reduce_down_u8,\
rescale_u16_same,integral_to_u32_u8,remap_u8_c3_bilinear,convolve_f32,convolve_tiled_u16_separable,\
pool_f32_max_unaligned_stride2}.cuda | tr ' ' ';')" --check-extremes

  step "Tuning from a file that another editor saved"
  local kept='\xef\xbb\xbf# mine\r\nformat 1\r\nsum_c1_u8: registers = 1, task_kib = 16'
  printf "$kept" >"$folder/mine.txt"
  "$root/dev" tune sum_c1_u8.sse2 --size 1280x720 --seconds 6 --out "$folder/mine.txt"
  cmp -n "$(printf "$kept" | wc -c)" <(printf "$kept") "$folder/mine.txt"
  cmake "-DFILE=$folder/mine.txt" -DID=sum_c1_u8.sse2 -P "$root/tests/tuning/read.cmake"
}
