#include "core/float_mode.h"
#include "ops/border.h"
#include "ops/pointwise_call.h"
#include "paths/pixel.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::mix_channels = {
    "mix_channels",
    kFourTypes,
    4,
    {{{"src"}}},
    {Output::listed_channels},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::mix_channels(call.image(0), dst, {call.channels, call.numbers[0]}, context);
     },
     {{{"fill", 255}}}}};

Status mix_channels(const ImageView& src, const MutableImageView& dst,
                    const MixChannelsOptions& options, const Context& context) {
  using namespace detail;
  PointwiseCall call{{src}, {options.fill}, 0, options.channels};
  const auto count = static_cast<int>(options.channels.size());
  SYLVITE_TRY(check_operands(ops::mix_channels, call, context));
  SYLVITE_TRY(check_channel_list(options.channels, src.channels()));
  SYLVITE_TRY(check_result(ops::mix_channels, call, dst, count));
  if (src.type() == Type::s16) {  // It has the kernels of u16, which take the same bits.
    const DefaultFloatMode float_mode;
    const std::array<float, 4> fill = stored_as(Type::s16, options.fill);
    const auto bits = [&](int i) -> double {
      return static_cast<uint16_t>(static_cast<int>(fill[i]));
    };
    call.numbers[0] = {bits(0), bits(1), bits(2), bits(3)};
  }
  return launch_pointwise(
      ops::mix_channels,
      kernels::mix_channels(src.type(), pixel_with(src.channels()), Mixed{count}), call, dst,
      context);
}

}  // namespace sylvite
