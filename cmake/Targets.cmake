# The Halide targets that kernels are compiled for.
#
#   SYLVITE_CPU_LEVELS        this architecture's ISAs, in the order of runtime/core/isa.cpp
#   SYLVITE_TARGET_<isa>      a Halide target string; also for `cuda`
#   SYLVITE_FAST_KEYWORD      which list of a sylvite_kernel() row is built above the baseline,
#   SYLVITE_FAST_LEVELS       and for which ISAs
#   SYLVITE_DOT_LEVEL         the ISA that has dot products of four bytes

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "Sylvite builds for Linux, not ${CMAKE_SYSTEM_NAME}")
endif()

# The runtime checks every argument and supplies every hook, so kernels carry neither.
set(common no_runtime-no_asserts-no_bounds_query-user_context)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(base x86-64-linux-${common})
  set(SYLVITE_CPU_LEVELS sse2 avx2 avx512 avx512_vnni)
  set(SYLVITE_FAST_LEVELS sse2 avx2 avx512)
  set(SYLVITE_DOT_LEVEL avx512_vnni)
  set(SYLVITE_FAST_KEYWORD FAST)
  set(SYLVITE_TARGET_sse2 ${base})
  set(SYLVITE_TARGET_avx2 ${base}-sse41-avx-f16c-fma-avx2)
  set(SYLVITE_TARGET_avx512 ${SYLVITE_TARGET_avx2}-avx512-avx512_skylake)
  set(SYLVITE_TARGET_avx512_vnni ${SYLVITE_TARGET_avx512}-avx512_cannonlake-avx512_zen4)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(base arm-64-linux-${common})
  set(SYLVITE_CPU_LEVELS neon neon_dot)
  set(SYLVITE_FAST_LEVELS neon neon_dot)
  set(SYLVITE_DOT_LEVEL neon_dot)
  set(SYLVITE_FAST_KEYWORD DOT)
  set(SYLVITE_TARGET_neon ${base})
  set(SYLVITE_TARGET_neon_dot ${base}-arm_dot_prod-arm_fp16)
else()
  message(FATAL_ERROR "Sylvite builds for x86-64 and aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

if(SYLVITE_TEST_CUDA_ON_OPENCL)
  set(api opencl)
  set(SYLVITE_TARGET_cuda ${base}-opencl-cl_doubles)
else()
  # The driver compiles this PTX for Volta, the Jetson Xavier, and anything later.
  set(api cuda)
  set(SYLVITE_TARGET_cuda ${base}-cuda-cuda_capability_70)
endif()
set(SYLVITE_SYMBOL_RENAMES "${PROJECT_BINARY_DIR}/halide_symbols.txt")
configure_file("${CMAKE_CURRENT_LIST_DIR}/halide_symbols.txt" "${SYLVITE_SYMBOL_RENAMES}" @ONLY)
