# The ISAs that kernels are compiled for.
include_guard(GLOBAL)

# Each architecture's, in the order of runtime/core/isa.cpp. The first is its baseline.
set(SYLVITE_ISAS_OF_x86 sse2 avx2 avx512 avx512_vnni CACHE INTERNAL "")
set(SYLVITE_ISAS_OF_arm neon neon_dot CACHE INTERNAL "")
set(SYLVITE_PIPELINE_ISAS sse2 avx2 avx512 neon cuda CACHE INTERNAL "")

function(_sylvite_architecture out processor)
  if(processor MATCHES "^(x86_64|AMD64)$")
    set(${out} x86 PARENT_SCOPE)
  elseif(processor MATCHES "^(aarch64|arm64)$")
    set(${out} arm PARENT_SCOPE)
  else()
    message(FATAL_ERROR "Sylvite builds for x86-64 and aarch64, not ${processor}")
  endif()
endfunction()

function(_sylvite_halide_target out architecture isa)
  set(base_x86 x86-64)
  set(base_arm arm-64)
  set(more_avx2 -sse41-avx-f16c-fma-avx2)
  set(more_avx512 ${more_avx2}-avx512-avx512_skylake)
  set(more_avx512_vnni ${more_avx512}-avx512_cannonlake-avx512_zen4)
  set(more_neon_dot -arm_dot_prod-arm_fp16)
  # The driver compiles this PTX for Volta, the Jetson Xavier, and anything later.
  set(more_cuda -cuda-cuda_capability_70)
  # The runtime checks every argument and supplies every hook, so kernels carry neither.
  set(${out} ${base_${architecture}}-linux-no_runtime-no_asserts-no_bounds_query-user_context${more_${isa}}
      PARENT_SCOPE)
endfunction()
