# ./dev lint.

run_lint() {
  [[ $* == "" || $* == --fix ]] || fail "lint takes only --fix"
  need_wheels lint-tools
  cd "$root"
  local sources headers units unit
  mapfile -t sources < <(find compiler examples generators perf runtime schedules shells tests \
    -name '*.cpp' -o -name '*.h' -o -name '*.cu')
  if [[ $* == --fix ]]; then
    clang-format -i "${sources[@]}"
    ruff check --quiet --select I --fix
    ruff format --quiet
    return
  fi
  step "Checking the format of ${#sources[@]} files"
  clang-format --dry-run --Werror "${sources[@]}"
  step "Running ruff and mypy"
  ruff format --check
  ruff check
  need_wheels chart # For its types, and NumPy's.
  mypy

  need_packages python3-dev
  configure lint "-Dnanobind_DIR=$(python -m nanobind --cmake_dir)"
  # A pipeline's header is written by its definition, which only the host's build compiles.
  mapfile -t headers < <(ninja -C build/lint -t targets all | grep -o '^[^/].*_pipeline/sylvite/custom/[^:]*')
  build host "${headers[@]}"
  (cd build/host && cp --parents "${headers[@]}" ../lint)
  for unit in "${sources[@]}"; do
    [[ $unit == *.cpp ]] || continue
    if grep -qF "/$unit\"" build/lint/compile_commands.json; then
      units+=("$unit")
    else
      echo "skipped $unit: its library is not installed"
    fi
  done
  step "Running clang-tidy on ${#units[@]} files"
  printf '%s\n' "${units[@]}" | xargs -n 1 -P "$(nproc)" "${compiling[@]}" clang-tidy --quiet -p build/lint
}
