# ./dev lint.

# Halide.h and GoogleTest take longer to parse than most files that include them. As modules, clang
# parses each once for a set of flags. This prints the options that say so.
module_options() {
  local folder=$root/build/lint halide=("$root"/.venv/lib/python3*/site-packages/halide/include/Halide.h)
  cat >"$folder/module.modulemap" <<END
// Clang would take two copies of std::align for different functions.
module Align [system] { header "/usr/include/c++/$(g++ -dumpversion)/bits/align.h" export * }
module Halide [system] { header "${halide[0]}" export * }
module GoogleTest [system] { header "/usr/src/googletest/googletest/include/gtest/gtest.h" export * }
END
  printf -- '--extra-arg=%s\n' -fmodules -fno-implicit-module-maps \
    "-fmodule-map-file=$folder/module.modulemap" "-fmodules-cache-path=$folder/modules"
}

run_lint() {
  [[ $* == "" || $* == --fix ]] || fail "lint takes only --fix"
  need_wheels lint-tools
  cd "$root"
  local sources headers units unit modules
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
  mapfile -t modules < <(module_options)
  printf '%s\n' "${units[@]}" |
    xargs -n 1 -P "$(nproc)" "${compiling[@]}" clang-tidy --quiet -p build/lint "${modules[@]}"
}
