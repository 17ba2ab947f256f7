# ./dev test compatibility: what was written against each release, run unchanged.

test_compatibility() {
  local release
  (cd "$root/tests/compatibility" && sha256sum --check --quiet frozen.sha256) ||
    fail "a release's programs are frozen: change the product, not them"
  enter_empty_folder
  make_package
  mkdir installed
  tar -C installed --strip-components=1 -xf "$root/dist/$package.tar.gz"
  for release in "$root"/tests/compatibility/*/; do
    step "The programs of release $(basename "$release")"
    cd "$(mktemp -d -p "$outside")"
    cmake -S "$release" -B programs -G Ninja "-DCMAKE_PREFIX_PATH=$outside/installed;$root/.peers" \
      "-DHALIDE_HEADERS=$(echo "$root"/.venv/lib/python3*/site-packages/halide/include)" >/dev/null
    cmake --build programs
    ctest --test-dir programs --output-on-failure --no-tests=error
    "$release/cmake_options.sh" "$root"
    "$release/commands.sh" "$root"
  done
}
