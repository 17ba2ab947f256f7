# ./dev lint.

run_lint() {
  [[ $* == "" || $* == --fix ]] || fail "lint takes only --fix"
  need_wheels lint-tools
  cd "$root"
  local sources
  mapfile -t sources < <(find examples generators perf runtime schedules tests \
    -name '*.cpp' -o -name '*.h' -o -name '*.cu')
  if [[ $* == --fix ]]; then
    clang-format -i "${sources[@]}"
    return
  fi
  step "Checking the format of ${#sources[@]} files"
  clang-format --dry-run --Werror "${sources[@]}"
}
