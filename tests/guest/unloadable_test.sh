#!/usr/bin/env bash
# dlclose() never unloads a library that exports a unique symbol, as GCC makes of an inline variable.
# Usage: unloadable_test.sh ARCHIVE...
set -euo pipefail
symbols=$(readelf --syms --wide --demangle "$@")
grep -q ' FUNC ' <<<"$symbols"
if grep ' UNIQUE  *DEFAULT ' <<<"$symbols"; then echo "FAIL those symbols must be hidden" && exit 1; fi
