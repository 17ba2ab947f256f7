// The hash of each op's exact results in tests/property_test.cpp, as this release's kernels give
// them. x86, NEON and CUDA must all match it, since no one build can run them together.
#pragma once

#include <cstdint>
#include <utility>

namespace f0aec2b {

constexpr std::pair<const char*, uint64_t> kHashes[] = {
    {"abs_sum", 12163419393450007737U},
    {"convolve", 4297029742695406245U},
    {"count_non_zero", 6986903240316231189U},
    {"integral", 8277341505172762321U},
    {"min_max", 17842986542338070636U},
    {"min_max_loc", 8792549509933663926U},
    {"norm_diff_inf", 2034307930714204190U},
    {"norm_diff_l1", 507300276669781120U},
    {"norm_inf", 11809127168797680165U},
    {"norm_l1", 6550565271403582277U},
    {"pool", 6591685562981753916U},
    {"reduce", 17273711886873316630U},
    {"remap", 18391593629721755292U},
    {"reorder", 12525034608182447984U},
    {"sqr_integral", 6446360065846980781U},
    {"sqr_sum", 14768004265449131516U},
    {"sum", 3270063214160672073U},
};

}  // namespace f0aec2b
