# Configures and builds the presets of CMakePresets.json.

# Runs compilers, with the allocator that COMPILERS_MALLOC names, if any.
compiling=(env "LD_PRELOAD=${COMPILERS_MALLOC:-}" MALLOC_CONF=thp:always)

# is_configured PRESET: whether nothing that CMake looks for has been installed since it last ran.
# Ninja runs it again for any change to the sources.
is_configured() {
  local stamp=$root/build/$1/configured input
  [[ -e $stamp && -e $root/build/$1/CMakeCache.txt ]] || return 1
  for input in "$root"/{CMakePresets.json,.peers/*,.venv/*.installed} /var/lib/dpkg/status; do
    [[ ! $input -nt $stamp ]] || return 1
  done
}

# configure PRESET [CMAKE_ARGUMENT...]
configure() {
  local preset=$1 halide log arguments=("${@:2}")
  local packages=(g++ pkg-config libstb-dev)
  [[ $preset == demo ]] ||
    packages+=(googletest libbenchmark-dev libcli11-dev libdlpack-dev nlohmann-json3-dev xtensor-dev)
  [[ $preset != arm ]] || packages+=(g++-aarch64-linux-gnu qemu-user)
  need_packages "${packages[@]}"
  need_wheels build-tools

  if [[ $preset == host || $preset == demo || $preset == lint ]]; then
    halide=$(echo "$root"/.venv/lib/python3*/site-packages/halide/lib64/cmake)
    arguments+=("-DHalide_DIR=$halide/Halide" "-DHalideHelpers_DIR=$halide/HalideHelpers")
  else
    build host sylvite_generators
  fi
  (($# > 1)) || ! is_configured "$preset" || return 0
  step "Configuring $preset"
  rm -f "$root/build/$preset/configured"
  log=$(locked cmake -S "$root" --preset "$preset" "${arguments[@]}" 2>&1) || fail "$log"
  touch "$root/build/$preset/configured"
}

# build PRESET [TARGET...]
build() {
  local preset=$1 targets=("${@:2}")
  configure "$preset"
  step "Building ${targets[*]:-everything} in build/$preset"
  locked "${compiling[@]}" cmake --build "$root/build/$preset" --parallel "$(nproc)" --target "${targets[@]:-all}" >&2
}
