# Prints the settings that FILE gives ID, as if a few knobs and kernels had been retired.
cmake_minimum_required(VERSION 3.28)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Tuning.cmake")

set(SYLVITE_RETIRED_KNOBS ${SYLVITE_RETIRED_KNOBS} accumulators=registers unroll=)
sylvite_retire(sum_u64)
_sylvite_apply_file("${FILE}")
get_property(settings GLOBAL PROPERTY SYLVITE_SET_${ID})
list(SORT settings)
message("[${settings}]")
