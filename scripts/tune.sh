# ./dev tune.

# build_pipeline_tools FOLDER PLAN COMPILER: the generators of the caller's `definition`, as
# cmake/Pipeline.cmake makes them, and its wrapper as a shared object that has no kernel.
build_pipeline_tools() {
  local halide device archives=$root/build/host/generators/libsylvite_compiler
  halide=$(echo "$root"/.venv/lib/python3*/site-packages/halide)
  mkdir -p "$1"
  step "Compiling $definition"
  g++ -std=c++20 -isystem "$halide/include" -I "$root/runtime/include" "${compile_options[@]}" -c "$definition" -o "$1/definition.o" || exit 2
  for device in cpu cuda; do
    g++ "$1/definition.o" "${archives}_$device.a" "$archives.a" "$halide/lib64/libHalide.so" "-Wl,-rpath,$halide/lib64" \
      -s -o "$1/sylvite_pipeline_${device}_generator"
  done
  "$1/sylvite_pipeline_cpu_generator" --describe "$pipeline" "$1" "$parameters," 0 || exit 2
  $3 -std=c++17 -shared -fPIC -I "$1" -I "$root/runtime" -I "$root/runtime/include" "$1/$pipeline.cpp" \
    "-Wl,--defsym=sylvite_pipeline_${pipeline}_kernel=0" -o "$2"
}

# run_tuner PRESET FOLDER TUNING_FILE PATTERNS [FLAG...]: for the kernels of that preset's build, or for
# the caller's `pipeline`.
run_tuner() {
  local folder=$2 processor=x86_64 prefix="" generators=$root/build/host/generators own=()
  [[ $1 != arm ]] || processor=aarch64 prefix=aarch64-linux-gnu-
  mkdir -p "$folder"
  if [[ -n ${pipeline:-} ]]; then
    generators=$(readlink -f "$folder")/tools
    own=("-DPIPELINE=pipeline_$pipeline" "-DPARAMETERS=${parameters//=/:}")
    build_pipeline_tools "$generators" "$folder/plan.so" "${prefix}g++"
  fi
  cmake "${own[@]}" "-DPATTERNS=$4" -DPROCESSOR=$processor "-DOUT=$folder/kernels.json" "-DSYLVITE_TUNING=$3" \
    -P "$root/cmake/describe_kernels.cmake" || exit 2
  "$root/build/host/perf/tuner/sylvite_tune" --folder "$folder" --generators "$generators" \
    --renames "$root/cmake/halide_symbols.txt" --objcopy "${prefix}objcopy" --linker "${prefix}gcc" "${@:5}"
}

run_tune() {
  local patterns=() flags=() out="" export="" preset=host incumbent=""
  local definition="" pipeline="" parameters="" compile_options=()
  while (($# > 0)); do
    case $1 in
      --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
      --arm) preset=arm && shift && continue ;;
      --sweep) flags+=("$1") && shift && continue ;;
      --out) out=${2:-} ;;
      --export) export=${2:-} ;;
      --name) pipeline=${2:-} ;;
      --parameter) parameters+=${2:-}, ;;
      --compile-option) compile_options+=("${2:-}") ;;
      --size | --seconds | --threads | --keep) flags+=("$1" "${2:-}") ;;
      -*) fail "tune has no option $1; see ./dev help" ;;
      *.cpp | *.cc) definition=$1 && shift && continue ;;
      *) patterns+=("$1") && shift && continue ;;
    esac
    shift 2 || fail "$1 needs a value"
  done
  if [[ -n $definition ]]; then
    [[ -f $definition ]] || fail "cannot read $definition: no such file"
    pipeline=${pipeline:-$(basename "${definition%.*}")}
    pipeline=${pipeline,,}
    [[ $pipeline =~ ^[a-z][a-z0-9_]*$ ]] || fail "'$pipeline' is no pipeline's name; give that of sylvite_add_pipeline() as --name"
    ((${#patterns[@]} > 0)) || patterns=('*')
  elif [[ -n $pipeline$parameters || ${#compile_options[@]} -gt 0 ]]; then
    fail "--name, --parameter and --compile-option are for a pipeline's file"
  fi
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
    local driver=() # The emulator is slow, so it stands in only where CUDA is asked for by name.
    if [[ ${joined,,} == *.cuda* ]]; then
      build host sylvite_ptx_emulator
      driver=(with_cuda)
    fi
    "${driver[@]}" run_tuner host "$folder" "$incumbent" "$joined" --out "$out" "${flags[@]}"
    step "Build with -DSYLVITE_TUNING=$(readlink -f "$out")"
    return
  fi
  [[ $preset == host ]] || build_arm_perf sylvite_tune
  run_tuner $preset "$export" "$incumbent" "$joined" --build-only "${flags[@]}"
  [[ -z $pipeline ]] || rm -r "$export/tools"
  cp "$root/build/$preset/perf/tuner/sylvite_tune" "$export/"
  step "Copy $export to the other machine, and there run its sylvite_tune --out FILE"
}

# One kernel of each schedule and form, at its knobs' extremes, and then a short search.
test_tuning() {
  local folder=$root/build/tuning-test
  rm -rf "$folder"
  build host sylvite_tune sylvite_generators sylvite_ptx_emulator
  run_tuner host "$folder/cpu" "" "$(echo {sum_u8,locate_by_chunks_f32_masked,reduce_along_u16,reduce_short_rows_c1_f32,reduce_down_u8,rescale_u16_same,\
integral_to_u32_u8,remap_u8_c3_bilinear,convolve_f32,convolve_tiled_u16_separable,convolve_direct_u8_5,\
pool_f32_max_small_windows_stride2,pool_u16_average,pool_s8_max_tiles_stride2,pool_u8_max_pairs,convert_u8_f32,to_gray_u8_rgb,binning_f32_c2,\
resize_u8_tiles,least_listed_u8,histogram_u8,move_u8_transposed_3}.avx2 reorder_u8.sse2 | tr ' ' ';')" --check-extremes
  on_emulator run_tuner host "$folder/gpu" "" "$(echo {sum_u8,reduce_down_u8,\
rescale_u16_same,integral_to_u32_u8,remap_u8_c3_bilinear,convolve_f32,pool_u8_max_larger_windows,\
pool_f32_max_unaligned_stride2,convert_u8_f32}.cuda | tr ' ' ';')" --check-extremes

  step "Tuning from a file that another editor saved"
  local kept='\xef\xbb\xbf# mine\r\nformat 1\r\nsum_c1_u8: registers = 1, task_kib = 16'
  printf "$kept" >"$folder/mine.txt"
  "$root/dev" tune sum_c1_u8.sse2 --size 1280x720 --seconds 6 --out "$folder/mine.txt"
  cmp -n "$(printf "$kept" | wc -c)" <(printf "$kept") "$folder/mine.txt"
  cmake "-DFILE=$folder/mine.txt" -DID=sum_c1_u8.sse2 -P "$root/tests/tuning/read.cmake"

  step "Tuning a CUDA kernel by its counts"
  printf 'format 1\nadd_u8.cuda: steps = 16\n' >"$folder/counted.txt"
  on_emulator "$root/dev" tune add_u8.cuda --size 1024x512 --keep warps,tile_rows --seconds 5 --out "$folder/counted.txt" |
    tee "$folder/counted.log"
  grep -q "ranked by the emulator's counts" "$folder/counted.log"
  grep '^add_u8.cuda: steps = .* # tuned$' "$folder/counted.txt"

  step "Tuning a pipeline"
  printf 'format 1\npipeline_focus: ring_kib = 4, task_kiloelements = 1, vectors = 1\n' >"$folder/focus.txt"
  "$root/dev" tune "$root/examples/pipelines/focus.cpp" '*.sse2' --size 1280x720 --seconds 10 --out "$folder/focus.txt" |
    tee "$folder/focus.log"
  # Whether a candidate wins is up to the clock.
  grep -q '^\[1/1\] pipeline_focus.sse2$' "$folder/focus.log"
  grep -Eq '^  [0-9.]+x .* = ' "$folder/focus.log"
  grep -q '^pipeline_focus: ring_kib = 4,' "$folder/focus.txt"
}
