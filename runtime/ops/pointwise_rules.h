// The rules that the pointwise ops apply both as calls and as stages of a pipeline.
#pragma once

#include "ops/descriptor.h"

namespace sylvite::detail {

constexpr TypeSet kIntegerTypes = {Type::u8, Type::s8, Type::u16, Type::s16, Type::u32, Type::s32};
constexpr TypeSet kConvertedTypes = kSevenTypes | TypeSet{Type::f16};
constexpr TypeSet kIndexTypes = {Type::u8, Type::u16};
constexpr TypeSet kGradientTypes = {Type::s16, Type::f32};

inline int channels_in(ChannelOrder order) {
  return order == ChannelOrder::rgba || order == ChannelOrder::bgra ? 4 : 3;
}

// A number that stands for an image like `source`. With `is_bits`, its bits are what count.
Status check_operand_number(const char* op, const char* argument, double number, const char* source,
                            Type type, bool is_bits);
// Includes check_view().
Status check_table(const Argument& table, Type source);
Status check_channel_list(const ChannelList& channels, int64_t source_channels);
Status check_channel_order(ChannelOrder order, int64_t source_channels);

}  // namespace sylvite::detail
