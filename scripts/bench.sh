# ./dev bench, chart, compare and neon-cycles.

report() {
  if [[ $1 == chart ]]; then need_wheels chart; else need_packages python3; fi
  python3 "$root/scripts/bench_report.py" "$@"
}

count_on_emulator() {
  local flag flags=() assembles=true
  for flag in "$@"; do
    case $flag in
      --emulated) ;;
      --no-ptxas) assembles=false ;;
      *) flags+=("$flag") ;;
    esac
  done
  if $assembles; then
    need_wheels ptxas
    flags+=(--ptxas "$(ptxas_path)")
  fi
  build host sylvite_count_calls sylvite_ptx_emulator
  LD_LIBRARY_PATH=$root/build/host/tests/ptx_emulator "$root/build/host/perf/sylvite_count_calls" "${flags[@]}"
}

run_bench() {
  if [[ " $* " == *" --emulated "* ]]; then
    count_on_emulator "$@"
    return
  fi
  local flags=() csv=$root/build/bench.csv chart=""
  while (($# > 0)); do
    case $1 in
      --csv=* | --chart=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
      --csv) csv=${2:-} ;;
      --chart) chart=${2:-} ;;
      *) flags+=("$1") && shift && continue ;;
    esac
    shift 2 || fail "$1 needs a file"
  done
  build host sylvite_perf
  [[ -d $root/.peers ]] || step "No peers are installed; ./dev peers adds them"
  [[ " ${flags[*]} " =~ \ --(fast-paths|cliffs)\  ]] || flags+=(--csv "$csv")
  SYLVITE_BENCH_COMMAND="./dev bench" "$root/build/host/perf/sylvite_perf" "${flags[@]}"
  [[ -z $chart ]] || report chart "$csv" "$chart"
}

model_neon_cycles() {
  local packages=$root/build/arm-opencv
  need_packages llvm-19 python3
  fetch_arm_packages "$packages" libopencv-imgproc-dev
  configure arm "-DSYLVITE_ARM_OPENCV_DIR=$packages"
  build_arm_perf sylvite_traced
  local libraries=("$packages"/{usr/,}lib/aarch64-linux-gnu "$packages"/usr/lib/aarch64-linux-gnu/{blas,lapack})
  python3 "$root/scripts/neon_cycles.py" "${qemu[@]}" -cpu cortex-a76 \
    -E "LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib$(printf ':%s' "${libraries[@]}")" \
    "$root/build/arm/perf/sylvite_traced" "$@"
}
