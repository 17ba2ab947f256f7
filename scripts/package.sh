# ./dev package, and the tests of each way to adopt the library.

make_package() {
  local preset=host processor=x86_64 strip=strip
  [[ $* == "" || ${*,,} == arm ]] || fail "package takes only 'arm'"
  [[ $* == "" ]] || preset=arm processor=aarch64 strip=aarch64-linux-gnu-strip
  build $preset runtime/all
  package=sylvite-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$root/build/$preset/CMakeCache.txt")-linux-$processor
  rm -rf "$root/build/$package"
  cmake --install "$root/build/$preset" --prefix "$root/build/$package" >/dev/null
  $strip --strip-unneeded "$root/build/$package"/lib/*.a
  strip "$root/build/$package"/libexec/sylvite/*_generator
  mkdir -p "$root/dist"
  tar -C "$root/build" -czf "$root/dist/$package.tar.gz" "$package"
  step "dist/$package.tar.gz is ready ($(du -h "$root/dist/$package.tar.gz" | cut -f1))"
}

enter_empty_folder() {
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  cd "$outside"
}

test_package() {
  enter_empty_folder
  need_packages git make
  make_package
  "$root/tests/adoption/installed.sh" "$root/dist/$package.tar.gz"
  local native=$package
  make_package arm
  "$root/tests/adoption/cross.sh" "$root/dist/$package.tar.gz"
  need_wheels python-tests
  "$root/tests/adoption/pipeline.sh" "$root/dist/$native.tar.gz" "$root/dist/$package.tar.gz"
  "$root/tests/adoption/fetched.sh"
}

# The wheel links the host build's kernels, which saves generating them a second time.
test_python() {
  enter_empty_folder
  need_packages python3-dev
  build host runtime/all sylvite_ptx_emulator special_0_python special_2_python
  step "Building the wheel"
  pip wheel --quiet --no-deps --wheel-dir "$root/dist" "$root" \
    "-Ccmake.define.SYLVITE_GENERATOR_DIR=$root/build/host/generators" "-Ccmake.define.SYLVITE_OBJECT_DIR=$root/build/host/kernels"
  need_wheels python-tests
  need_wheels chart
  pip install --quiet --no-deps --force-reinstall --no-index --find-links "$root/dist" sylvite
  local pytest=(pytest --quiet -rs -p no:cacheprovider) streams=$root/tests/python/test_streams.py
  export PYTHONPATH=$root/build/host/tests/pipelines
  "${pytest[@]}" "$root/tests/python" "$root/tests/compatibility" --ignore "$streams"
  on_emulator "${pytest[@]}" "$streams"
  python "$root/examples/dask_pool.py"
  python "$root/scripts/op_pictures.py" .
  source "$root/tests/adoption/blocks.sh"
  for program in $(write_blocks python py); do grep -q 'from changes' "$program" || python "$program"; done
}
