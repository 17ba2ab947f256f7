#!/usr/bin/env bash
# How the environment sets the default number of threads. Usage: threads_test.sh PROBE
set -uo pipefail
probe=$1
failed=0

# expect WANTED COMMAND_PREFIX...
expect() {
  local got
  got=$("${@:2}" "$probe")
  [[ $got == *"$1"* ]] || { echo "FAIL ${*:2}: wanted '$1' in: $got" && failed=1; }
}

usual=$("$probe" | grep -o 'on [0-9]* threads')
expect "$usual, bound" env OMP_PROC_BIND=true
expect "$usual, bound" env OMP_PLACES=threads
one_core=$(taskset -cp $$ | grep -o '[0-9]*$')
expect 'on 1 threads, bound' env OMP_PROC_BIND=true taskset -c "$one_core"

expect 'on 1 threads' env SYLVITE_THREADS=1
expect 'on 3 threads' env SYLVITE_THREADS=$' 3\r'
expect "$usual" env SYLVITE_THREADS=
expect "$usual" env SYLVITE_THREADS=0
expect "SYLVITE_THREADS is 'all'; it must be a number" env SYLVITE_THREADS=all
expect "SYLVITE_THREADS is '-2'" env SYLVITE_THREADS=-2
exit $failed
